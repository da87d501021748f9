package io.warren.broker.session;

import io.warren.broker.message.FieldTable;

/** An exchange as it is declared. */
public record ExchangeDefinition(
    String name,
    String type,
    boolean durable,
    boolean autoDelete,
    boolean internal,
    FieldTable arguments) {}
