/**
 * Where queued messages live: a bounded tail in memory, then segment files. It belongs to the
 * engine thread.
 */
@NullMarked
package io.warren.broker.store.segment;

import org.jspecify.annotations.NullMarked;
