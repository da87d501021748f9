package io.warren.broker.engine.queue;

/**
 * How many messages a queue holds.
 *
 * @param unacknowledged with consumers or in transactions
 * @param waiting for the end of a retry delay
 */
public record Depth(long ready, long readyBytes, long unacknowledged, long waiting) {}
