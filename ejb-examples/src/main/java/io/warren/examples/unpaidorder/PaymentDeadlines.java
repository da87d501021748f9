package io.warren.examples.unpaidorder;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpQueue;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import java.time.Duration;

/** Declares the queue in which deadlines wait. No message-driven bean would, as none reads it. */
@Singleton
@Startup
public class PaymentDeadlines {
  static final String QUEUE = "orders.awaiting-payment";

  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @PostConstruct
  void declare() {
    try (AmqpConnection connection = warren.connect()) {
      connection.declare(
          AmqpQueue.named(QUEUE)
              .withMessageTtl(Duration.ofSeconds(2))
              .withDeadLetterQueue("orders.due"));
    }
  }
}
