/**
 * The records in which the engine tells the store what happened. It belongs to the engine thread.
 */
@NullMarked
package io.warren.broker.engine.journal;

import org.jspecify.annotations.NullMarked;
