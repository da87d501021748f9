/**
 * The write-ahead log. It belongs to the engine thread, which lends its writer to a background
 * thread for one batch at a time.
 */
@NullMarked
package io.warren.broker.store.wal;

import org.jspecify.annotations.NullMarked;
