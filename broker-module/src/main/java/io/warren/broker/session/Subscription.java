package io.warren.broker.session;

import io.warren.broker.message.FieldTable;

/** A request to consume. An empty tag asks the broker to make one up. */
public record Subscription(
    String queue, String tag, boolean autoAck, boolean exclusive, FieldTable arguments) {}
