/**
 * The file that holds the whole state at one position of the log. It is written on the engine
 * thread and installed by a background thread.
 */
@NullMarked
package io.warren.broker.store.checkpoint;

import org.jspecify.annotations.NullMarked;
