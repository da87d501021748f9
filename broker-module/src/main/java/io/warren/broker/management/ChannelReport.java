package io.warren.broker.management;

import io.warren.broker.amqp.server.ChannelStatus;
import io.warren.broker.amqp.server.ConnectionStatus;
import io.warren.broker.engine.SessionLoad;

/** An AMQP channel at one moment, as its connection and the engine see it. */
public record ChannelReport(ConnectionStatus connection, ChannelStatus status, SessionLoad load) {
  /** As RabbitMQ spells it. */
  public String name() {
    return connection.name() + " (" + status.number() + ")";
  }
}
