package io.warren.ra.outbound;

import io.warren.api.AmqpMessage;
import io.warren.api.AmqpTimeoutException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.QueueDefinition;
import io.warren.ra.link.Demand;
import io.warren.ra.link.Link;
import io.warren.ra.link.Messages;
import io.warren.ra.link.Received;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Request and reply over a private queue, which one pooled connection keeps between requests. */
final class Requests {
  static final QueueDefinition PRIVATE_QUEUE =
      new QueueDefinition("", false, true, false, FieldTable.EMPTY);

  /** The longest time to live that AMQP brokers accept. */
  private static final Duration MAX_TIME_TO_LIVE = Duration.ofDays(3650);

  private record ReplyQueue(Link link, String name, Mailbox mailbox) {}

  private @Nullable ReplyQueue kept;

  AmqpMessage exchange(
      Link link, AmqpMessage request, Duration timeout, Consumer<AmqpMessage> sender) {
    long deadline = Mailbox.deadline(timeout);
    String id = request.correlationId().orElseGet(() -> UUID.randomUUID().toString());
    ReplyQueue queue = borrow(link);
    boolean reusable = false;
    try {
      AmqpMessage.Builder addressed = request.toBuilder().replyTo(queue.name).correlationId(id);
      if (request.timeToLive().isEmpty() && timeout.compareTo(MAX_TIME_TO_LIVE) < 0) {
        addressed.timeToLive(timeout);
      }
      sender.accept(addressed.build());
      for (Received next; (next = queue.mailbox.await(deadline)) != null; ) {
        next.acknowledge();
        AmqpMessage reply = Messages.fromWire(next, 0);
        if (reply.correlationId().orElse(id).equals(id)) {
          // Only ids that we made tell a late or repeated reply from the next request's.
          reusable = request.correlationId().isEmpty() && reply.correlationId().isPresent();
          return reply;
        }
      }
      throw new AmqpTimeoutException("No reply came within " + timeout.toMillis() + " ms");
    } finally {
      if (reusable) {
        kept = queue;
      } else if (link.isOpen()) {
        link.topology(topology -> topology.deleteQueue(queue.name, false, false));
      }
    }
  }

  private ReplyQueue borrow(Link link) {
    ReplyQueue queue = kept;
    kept = null;
    if (queue != null && queue.link == link && !queue.mailbox.hasEnded()) {
      return queue;
    }
    String name = link.topology(topology -> topology.declareQueue(PRIVATE_QUEUE)).name();
    Mailbox mailbox = new Mailbox(name);
    link.consume(Demand.single(name), mailbox);
    return new ReplyQueue(link, name, mailbox);
  }
}
