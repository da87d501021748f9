package io.warren.api;

/**
 * A queue at one moment.
 *
 * @param messages how many messages are ready, not counting those that consumers hold
 */
public record QueueInfo(String name, long messages, int consumers) {}
