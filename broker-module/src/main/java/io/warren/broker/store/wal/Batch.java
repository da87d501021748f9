package io.warren.broker.store.wal;

import io.warren.broker.store.format.RecordWriter;

/** The records that share one sync. They are replayed together or not at all. */
record Batch(long generation, long number, RecordWriter records) {}
