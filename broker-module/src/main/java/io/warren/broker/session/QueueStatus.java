package io.warren.broker.session;

/** A queue's name, with its numbers of ready messages and of consumers. */
public record QueueStatus(String name, long messages, int consumers) {}
