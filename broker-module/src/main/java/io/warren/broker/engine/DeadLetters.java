package io.warren.broker.engine;

import static io.warren.broker.engine.queue.QueueSettings.UNLIMITED;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.QueueHost;
import io.warren.broker.engine.queue.QueueSettings;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.loop.Alarm;
import io.warren.broker.message.Message;
import io.warren.broker.message.Property;
import io.warren.broker.session.DeathReason;
import java.util.List;

/** Sends on the messages that ordinary queues give up, and parks those with nowhere to go. */
final class DeadLetters implements QueueHost {
  private static final String PARKED_REASON = "x-parked-reason";

  private final VirtualHost host;

  DeadLetters(VirtualHost host) {
    this.host = host;
  }

  @Override
  public long expiryOf(Queue queue, Message message) {
    long ttl = Math.min(queue.settings().messageTtl(), PublishChecks.timeToLive(message));
    return ttl == UNLIMITED ? Alarm.NEVER : host.engine.guard.now() + ttl;
  }

  @Override
  public boolean mourns(Queue queue, DeathReason reason) {
    return queue.settings().deadLetterExchange() != null || reason == DeathReason.DELIVERY_LIMIT;
  }

  @Override
  public void died(Queue queue, Message original, DeathReason reason) {
    if (mourns(queue, reason)) {
      sendOn(queue, original, reason);
    }
  }

  /** Never drops the message, except from a loop in which no consumer takes part. */
  void sendOn(Queue queue, Message original, DeathReason reason) {
    queue.traffic().countDeadLetter();
    QueueSettings settings = queue.settings();
    Message dead = Deaths.record(original, queue.name(), reason, host.engine.guard.now());
    String exchangeName = settings.deadLetterExchange();
    Exchange exchange = exchangeName == null ? null : host.exchange(exchangeName);
    if (exchange == null) {
      park(
          dead,
          exchangeName == null
              ? "its queue has no dead-letter exchange"
              : "the dead-letter exchange '" + exchangeName + "' does not exist");
      return;
    }
    Message message = Deaths.readdress(dead, exchange.name(), settings.deadLetterKey());
    List<Queue> targets = host.routes.find(exchange, message);
    if (targets.isEmpty()) {
      park(dead, "the dead-letter exchange '" + exchangeName + "' routed it to no queue");
      return;
    }
    targets.removeAll(Deaths.loopingQueues(message, targets));
    List<Queue> full = targets.stream().filter(target -> target.intake().refuses(message)).toList();
    if (!full.isEmpty()) {
      targets.removeAll(full);
      park(dead, "the dead-letter queue '" + full.get(0).name() + "' is full");
    }
    host.engine.queues.enqueue(
        message, targets, message.properties().persistent() || settings.quorum());
  }

  /** A parked message is kept durably even if it was transient. */
  void park(Message message, String reason) {
    Message parked =
        message.withProperties(
            message.properties().with(Property.EXPIRATION, null).withHeader(PARKED_REASON, reason));
    host.engine.queues.enqueue(parked, List.of(host.declarations.parkedQueue()), true);
  }

  @Override
  public void abandoned(Queue queue) {
    host.declarations.deleteQueue(queue);
  }
}
