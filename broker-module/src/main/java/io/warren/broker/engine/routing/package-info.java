/**
 * Exchanges, bindings, and the indexes that match a message against them. It belongs to the engine
 * thread.
 */
@NullMarked
package io.warren.broker.engine.routing;

import org.jspecify.annotations.NullMarked;
