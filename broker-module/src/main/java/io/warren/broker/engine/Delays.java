package io.warren.broker.engine;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.QueueHost;
import io.warren.broker.engine.queue.QueueSettings;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.message.FieldValue;
import io.warren.broker.message.Message;
import io.warren.broker.session.DeathReason;
import java.util.List;

/**
 * Makes a hidden queue hold an exchange's delayed messages: each expires there when its delay ends,
 * and is then routed.
 */
final class Delays implements QueueHost {
  private static final String HEADER = "x-delay";

  private final VirtualHost host;
  private final Exchange exchange;

  Delays(VirtualHost host, Exchange exchange) {
    this.host = host;
    this.exchange = exchange;
  }

  /** Milliseconds. Like RabbitMQ's plugin it takes any number or digits, and anything else as 0. */
  static long delayOf(Message message) {
    FieldValue header = message.properties().header(HEADER);
    Object value = header == null ? null : header.toJava();
    long delay = 0;
    if (value instanceof Number number) {
      delay = number.longValue();
    } else if (value instanceof String text && text.matches("[0-9]{1,18}")) {
      delay = Long.parseLong(text);
    }
    return Math.min(delay, QueueSettings.LONGEST_TIME);
  }

  @Override
  public long expiryOf(Queue queue, Message message) {
    return host.engine.guard.now() + delayOf(message);
  }

  @Override
  public boolean mourns(Queue queue, DeathReason reason) {
    return true;
  }

  /** The delay is negated, as the plugin does, so that a consumer can publish it again at once. */
  @Override
  public void died(Queue queue, Message held, DeathReason reason) {
    Message message = held.withProperties(held.properties().withHeader(HEADER, -delayOf(held)));
    List<Queue> targets = host.routes.find(exchange, message);
    if (targets.isEmpty()) {
      host.deadLetters.park(message, "its delay ended and it matched no queue");
    } else if (!host.engine.queues.publish(message, targets)) {
      host.deadLetters.park(message, "its delay ended and a full queue refused it");
    }
  }

  @Override
  public void abandoned(Queue queue) {
    throw new IllegalStateException(
        "the queue of a delaying exchange neither expires nor is consumed");
  }
}
