package io.warren.bench.server.app.warren;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpMessage;
import io.warren.bench.server.app.Round;
import io.warren.bench.server.app.Sender;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;

/** Sends through Warren's default connection factory. */
@Stateless
@SuppressWarnings("NullAway.Init")
public class WarrenSender implements Sender {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory factory;

  @Override
  public void send(String queue, int first, int count) {
    try (AmqpConnection connection = factory.connect()) {
      for (int number = first; number < first + count; number++) {
        connection.send(queue, AmqpMessage.ofBytes(Round.body(number)));
      }
    }
  }
}
