package io.warren.broker.session;

import io.warren.broker.message.FieldTable;

/** A queue as it is declared. An empty name asks the broker to make one up. */
public record QueueDefinition(
    String name, boolean durable, boolean exclusive, boolean autoDelete, FieldTable arguments) {}
