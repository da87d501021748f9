/** Routing by topic: each listener binds a queue of its own to the events that it wants. */
@NullMarked
package io.warren.examples.logrouting;

import org.jspecify.annotations.NullMarked;
