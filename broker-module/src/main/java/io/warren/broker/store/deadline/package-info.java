/** Deadlines in order, spilling to disposable files. It belongs to the engine thread. */
@NullMarked
package io.warren.broker.store.deadline;

import org.jspecify.annotations.NullMarked;
