package io.warren.ra.remote;

import static io.warren.broker.error.ReplyCode.NOT_FOUND;
import static io.warren.ra.remote.RabbitTopology.DEAD_LETTER_EXCHANGE;
import static io.warren.ra.remote.RabbitTopology.DEAD_LETTER_KEY;
import static io.warren.ra.remote.RabbitTopology.QUEUE_TYPE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.api.AmqpException;
import io.warren.api.UnroutableMessageException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.FieldValue;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import io.warren.broker.session.DeathReason;
import io.warren.broker.session.QueueDefinition;
import io.warren.ra.link.Causes;
import io.warren.ra.link.Login;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes the copies of failed messages on RabbitMQ. Requeueing alone has no delay, cannot add
 * headers, and is counted differently by each version, which also drops at its own limit.
 */
final class Detours {
  private static final String PARKED = "warren.parked";
  private static final FieldTable QUORUM = FieldTable.EMPTY.with(QUEUE_TYPE, "quorum");

  private final Outlets outlets;
  private final Couriers couriers;
  private final Login login;

  Detours(Outlets outlets, Couriers couriers, Login login) {
    this.outlets = outlets;
    this.couriers = couriers;
    this.login = login;
  }

  /**
   * Leaves a copy in a queue from which it expires back into its own. Only the head of a queue can
   * expire, so each power of two has a queue, and a message waits at most twice its delay.
   */
  void retry(String queue, RetryNote note, long delayMillis) {
    long step = Long.highestOneBit(Math.max(128, Math.round(delayMillis * Math.sqrt(2))));
    String waiting = companionOf(queue, ".retry." + step);
    FieldTable arguments =
        QUORUM
            .with(DEAD_LETTER_EXCHANGE, "")
            .with(DEAD_LETTER_KEY, queue)
            // Without these two, RabbitMQ may lose a message while it dead-letters it.
            .with("x-dead-letter-strategy", "at-least-once")
            .with("x-overflow", "reject-publish");
    store(note.copyFor(queue, waiting, Math.max(1, delayMillis)), arguments);
  }

  /** Sends a copy to the dead-letter exchange in these arguments of its queue, or else parks it. */
  void deadLetter(
      String queue,
      @Nullable FieldTable declared,
      Message message,
      DeathReason reason,
      FieldTable added) {
    FieldTable headers =
        RetryNote.select(message.properties().headers(), false)
            .withAll(added)
            .with("x-warren-queue", queue)
            .with("x-warren-exchange", message.exchange())
            .with("x-warren-routing-key", message.routingKey())
            .with("x-warren-death", reason.label());
    String why = "its queue was not declared with a dead-letter exchange";
    if (declared != null) {
      String exchange = String.valueOf(declared.get(DEAD_LETTER_EXCHANGE));
      FieldValue key = declared.get(DEAD_LETTER_KEY);
      String routingKey = key == null ? message.routingKey() : key.toString();
      if (reachesQueue(copy(message, exchange, routingKey, headers, null))) {
        return;
      }
      why = "the dead-letter exchange '" + exchange + "' took it to no queue";
    }
    store(copy(message, "", PARKED, headers.with("x-parked-reason", why), null), QUORUM);
  }

  /** Sends to the queue of the routing key, which is declared if it turns out to be missing. */
  private void store(Message message, FieldTable arguments) {
    if (reachesQueue(message)) {
      return;
    }
    var queue = new QueueDefinition(message.routingKey(), true, false, false, arguments);
    outlets.use(login, soon(), outlet -> ((RabbitOutlet) outlet).topology.declareQueue(queue));
    if (!reachesQueue(message)) {
      throw new UnroutableMessageException("", queue.name());
    }
  }

  private boolean reachesQueue(Message message) {
    try {
      return couriers.send(login, message, true, Deadline.usual());
    } catch (AmqpException e) {
      if (Causes.isRefusal(e, NOT_FOUND)) {
        return false;
      }
      throw e;
    }
  }

  private static Deadline soon() {
    return Deadline.after(Duration.ofSeconds(5));
  }

  /** RabbitMQ refuses a user id that is not the sender's, so that moves to a header. */
  static Message copy(
      Message message,
      String exchange,
      String key,
      FieldTable headers,
      @Nullable String expiration) {
    String user = message.properties().get(Property.USER_ID);
    MessageProperties properties =
        message
            .properties()
            .with(Property.HEADERS, user == null ? headers : headers.with("x-warren-user-id", user))
            .with(Property.USER_ID, null)
            .with(Property.EXPIRATION, expiration);
    return new Message(exchange, key, properties, message.body());
  }

  /** A name that starts like the queue's, so that the same permissions tend to cover it. */
  static String companionOf(String queue, String suffix) {
    byte[] name = queue.getBytes(UTF_8);
    boolean fits = name.length + suffix.length() <= 255 && !queue.startsWith("amq.");
    return (fits ? queue : "warren." + UUID.nameUUIDFromBytes(name)) + suffix;
  }
}
