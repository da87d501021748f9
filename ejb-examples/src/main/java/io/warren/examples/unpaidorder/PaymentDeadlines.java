package io.warren.examples.unpaidorder;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpQueue;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import java.time.Duration;

/** Keeps deadlines in a queue that nobody reads, until they expire into one that is read. */
@Stateless
public class PaymentDeadlines {
  private static final AmqpQueue QUEUE =
      AmqpQueue.named("orders.awaiting-payment")
          .withMessageTtl(Duration.ofSeconds(2))
          .withDeadLetterQueue("orders.due");

  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  private boolean declared;

  /** Declares at first use, since a remote broker may be down when the application starts. */
  public void start(String orderId) {
    try (AmqpConnection connection = warren.connect()) {
      if (!declared) {
        connection.declare(QUEUE);
        declared = true;
      }
      connection.send(QUEUE.name(), AmqpMessage.ofText(orderId));
    }
  }
}
