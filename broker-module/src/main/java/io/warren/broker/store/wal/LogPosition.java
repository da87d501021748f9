package io.warren.broker.store.wal;

/**
 * Where replay starts.
 *
 * @param epoch a random number, new at each start of the broker, that marks its frames
 * @param generation the number of the log file; each checkpoint starts a new one
 * @param batch the number of that file's first batch
 */
public record LogPosition(long epoch, long generation, long batch) {}
