package io.warren.api;

import java.time.Duration;

/** Borrows a connection for each call. Within a transaction, the pool lends the same one. */
record BorrowingSender(AmqpConnectionFactory factory) implements AmqpSender {
  @Override
  public void publish(
      String exchange, String routingKey, AmqpMessage message, IfUnroutable ifUnroutable) {
    try (AmqpConnection connection = factory.connect()) {
      connection.publish(exchange, routingKey, message, ifUnroutable);
    }
  }

  @Override
  public AmqpMessage request(
      String exchange, String routingKey, AmqpMessage request, Duration timeout) {
    try (AmqpConnection connection = factory.connect()) {
      return connection.request(exchange, routingKey, request, timeout);
    }
  }
}
