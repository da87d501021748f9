/** Request and reply over a queue. */
@NullMarked
package io.warren.examples.rpc;

import org.jspecify.annotations.NullMarked;
