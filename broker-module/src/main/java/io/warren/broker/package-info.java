/** Starts and stops a broker. Safe on any thread but the broker's own. */
@NullMarked
package io.warren.broker;

import org.jspecify.annotations.NullMarked;
