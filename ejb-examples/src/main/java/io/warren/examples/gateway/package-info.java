/** A queue as a buffer: a gateway answers at once and leaves slow analysis for later. */
@NullMarked
package io.warren.examples.gateway;

import org.jspecify.annotations.NullMarked;
