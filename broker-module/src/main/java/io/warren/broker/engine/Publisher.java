package io.warren.broker.engine;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.Queues;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.engine.transaction.OpenTransaction;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.message.Property;
import io.warren.broker.session.Access.Permission;
import io.warren.broker.session.Publication;
import io.warren.broker.session.QueueDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The publishing side of one session, with its address for direct replies. */
final class Publisher {
  private final EngineClient client;
  private final VirtualHost host;
  private final Queues queues;
  private @Nullable Queue replyQueue;

  Publisher(EngineClient client) {
    this.client = client;
    this.host = client.host;
    this.queues = host.engine.queues;
  }

  Publication publish(Message given, @Nullable OpenTransaction transaction) {
    List<Queue> targets = route(given);
    Message message = withReplyAddress(given);
    host.received++;
    if (targets.isEmpty()) {
      if (isDirectReply(message)) {
        return Publication.ACCEPTED;
      }
      host.unroutable++;
      return Publication.UNROUTABLE;
    }
    if (transaction != null) {
      transaction.add(message, targets);
      return Publication.ACCEPTED;
    }
    boolean accepted = queues.publish(message, targets);
    queues.work();
    return accepted ? Publication.ACCEPTED : Publication.REFUSED;
  }

  boolean isRoutable(Message message) {
    return !route(message).isEmpty() || isDirectReply(message);
  }

  /**
   * A hidden queue gives direct replies flow control and transactions, and ends with its consumer.
   */
  Queue openReplyQueue(boolean autoAck) {
    if (!autoAck) {
      throw PRECONDITION_FAILED.because("reply consumer cannot acknowledge");
    }
    if (replyQueue != null && !replyQueue.isDeleted()) {
      throw PRECONDITION_FAILED.because("reply consumer already set");
    }
    String name = Names.generate(Names.DIRECT_REPLY_PREFIX);
    QueueDefinition definition = new QueueDefinition(name, false, false, true, FieldTable.EMPTY);
    replyQueue = host.addHiddenQueue(definition, queues.nextId(), host.deadLetters);
    host.replyQueues.put(name, replyQueue);
    return replyQueue;
  }

  private List<Queue> route(Message message) {
    client.checkExchange(Permission.WRITE, message.exchange());
    Exchange exchange = host.existingExchange(message.exchange());
    if (exchange.definition().internal()) {
      throw ACCESS_REFUSED.because(
          "cannot publish to internal " + host.describe("exchange", exchange.name()));
    }
    PublishChecks.check(message, client.access, host.engine.options.maxMessageSize());
    return host.routes.find(exchange, message);
  }

  private Message withReplyAddress(Message message) {
    if (!Names.DIRECT_REPLY.equals(message.properties().get(Property.REPLY_TO))) {
      return message;
    }
    if (replyQueue == null || replyQueue.isDeleted()) {
      throw PRECONDITION_FAILED.because("fast reply consumer does not exist");
    }
    return message.withProperties(message.properties().with(Property.REPLY_TO, replyQueue.name()));
  }

  /** A reply counts as delivered even if its requester has gone. */
  private static boolean isDirectReply(Message message) {
    return message.exchange().isEmpty()
        && message.routingKey().startsWith(Names.DIRECT_REPLY_PREFIX);
  }
}
