package io.warren.broker.engine.queue;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.message.Arguments;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.FieldValue;
import io.warren.broker.session.QueueDefinition;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a queue behaves, from its arguments and its policy. Of two limits the lower counts; otherwise
 * the arguments win. Times are in milliseconds.
 */
public record QueueSettings(
    boolean quorum,
    int maxPriority,
    boolean singleActiveConsumer,
    int deduplicationWindow,
    long messageTtl,
    long expires,
    long maxLength,
    long maxLengthBytes,
    Overflow overflow,
    @Nullable String deadLetterExchange,
    @Nullable String deadLetterKey,
    long deliveryLimit,
    long retryDelay,
    double retryMultiplier,
    long maxRetryDelay,
    long consumerTimeout) {

  public static final long UNLIMITED = Long.MAX_VALUE;

  /** Ten years, as in RabbitMQ. */
  public static final long LONGEST_TIME = 315_360_000_000L;

  /** The arguments that a redeclaration has to repeat, apart from the type. */
  public static final List<String> COMPARED_ARGUMENTS =
      List.of(
          "x-message-ttl",
          "x-expires",
          "x-max-length",
          "x-max-length-bytes",
          "x-overflow",
          "x-dead-letter-exchange",
          "x-dead-letter-routing-key",
          "x-dead-letter-strategy",
          "x-max-priority",
          "x-single-active-consumer",
          "x-queue-mode",
          "x-delivery-limit",
          "x-retry-delay",
          "x-retry-multiplier",
          "x-max-retry-delay",
          "x-deduplication-window");

  private static final long QUORUM_DELIVERY_LIMIT = 20;
  private static final long DEFAULT_MAX_RETRY_DELAY = 3_600_000;
  private static final int WIDEST_DEDUPLICATION_WINDOW = 1_000_000;

  /** What a full queue does with one more message. */
  public enum Overflow {
    DROP_HEAD,
    REJECT_PUBLISH,
    REJECT_PUBLISH_DLX
  }

  /** Refuses a bad argument by name. The policy is given in the form of arguments. */
  public static QueueSettings of(QueueDefinition queue, FieldTable policy, String description) {
    Arguments own = new Arguments(queue.arguments(), description);
    Arguments imposed = new Arguments(policy, description);
    Arguments merged = new Arguments(policy.withAll(queue.arguments()), description);
    boolean quorum = isQuorum(own);
    if (quorum) {
      checkQuorum(queue, own);
    }
    own.choice("x-queue-mode", Set.of("default", "lazy"));
    own.choice("x-dead-letter-strategy", Set.of("at-most-once", "at-least-once"));
    if (own.text("x-dead-letter-routing-key") != null
        && own.text("x-dead-letter-exchange") == null) {
      throw own.invalid("x-dead-letter-routing-key", "there is no x-dead-letter-exchange");
    }
    long retryDelay = merged.integer("x-retry-delay", 0, LONGEST_TIME, 0);
    return new QueueSettings(
        quorum,
        quorum ? 1 : (int) own.integer("x-max-priority", 0, 255, 0),
        own.flag("x-single-active-consumer"),
        (int) own.integer("x-deduplication-window", 1, WIDEST_DEDUPLICATION_WINDOW, 0),
        lower(own, imposed, "x-message-ttl", 0, LONGEST_TIME),
        lower(own, imposed, "x-expires", 1, LONGEST_TIME),
        lower(own, imposed, "x-max-length", 0, UNLIMITED),
        lower(own, imposed, "x-max-length-bytes", 0, UNLIMITED),
        overflow(merged),
        merged.text("x-dead-letter-exchange"),
        merged.text("x-dead-letter-routing-key"),
        deliveryLimit(own, imposed, quorum),
        retryDelay,
        merged.number("x-retry-multiplier", 1, 1000, 2),
        merged.integer(
            "x-max-retry-delay", 0, LONGEST_TIME, Math.max(retryDelay, DEFAULT_MAX_RETRY_DELAY)),
        consumerTimeout(own, imposed));
  }

  private static boolean isQuorum(Arguments own) {
    if ("stream".equals(own.text("x-queue-type"))) {
      throw own.invalid("x-queue-type", "Warren has no streams; use a classic or quorum queue");
    }
    return namesType(own.table())
        && "quorum".equals(own.choice("x-queue-type", Set.of("classic", "quorum")));
  }

  /** As in RabbitMQ, the type {@code undefined} means none. */
  public static boolean namesType(FieldTable arguments) {
    FieldValue type = arguments.get("x-queue-type");
    return type != null && !"undefined".equals(type.asString());
  }

  private static void checkQuorum(QueueDefinition queue, Arguments own) {
    if (queue.exclusive() || queue.autoDelete() || !queue.durable()) {
      String property =
          queue.autoDelete()
              ? "auto-delete"
              : queue.exclusive() ? "exclusive-owner" : "non-durable";
      throw PRECONDITION_FAILED.because(
          "invalid property '%s' for %s".formatted(property, own.subject()));
    }
    if (own.table().get("x-max-priority") != null) {
      throw own.invalid("x-max-priority", "a quorum queue has two fixed priorities");
    }
  }

  private static long lower(Arguments own, Arguments imposed, String name, long least, long most) {
    return Math.min(
        own.integer(name, least, most, UNLIMITED), imposed.integer(name, least, most, UNLIMITED));
  }

  /** People turn the timeout off with a huge number, which must not overflow a deadline. */
  private static long consumerTimeout(Arguments own, Arguments imposed) {
    String name = "x-consumer-timeout";
    return own.table().get(name) == null && imposed.table().get(name) == null
        ? UNLIMITED
        : Math.min(lower(own, imposed, name, 1, UNLIMITED), LONGEST_TIME);
  }

  /** A negative limit means none. */
  private static long deliveryLimit(Arguments own, Arguments imposed, boolean quorum) {
    long first = own.integer("x-delivery-limit", Long.MIN_VALUE, UNLIMITED, UNLIMITED);
    long second = imposed.integer("x-delivery-limit", Long.MIN_VALUE, UNLIMITED, UNLIMITED);
    if (quorum && first == UNLIMITED && second == UNLIMITED) {
      return QUORUM_DELIVERY_LIMIT;
    }
    return Math.min(first < 0 ? UNLIMITED : first, second < 0 ? UNLIMITED : second);
  }

  private static Overflow overflow(Arguments merged) {
    String mode =
        merged.choice("x-overflow", Set.of("drop-head", "reject-publish", "reject-publish-dlx"));
    if (mode == null || mode.equals("drop-head")) {
      return Overflow.DROP_HEAD;
    }
    return mode.equals("reject-publish") ? Overflow.REJECT_PUBLISH : Overflow.REJECT_PUBLISH_DLX;
  }

  public String type() {
    return quorum ? "quorum" : "classic";
  }

  /** Whether a requeue counts as a failed delivery, and shows in {@code x-delivery-count}. */
  public boolean countsDeliveries() {
    return quorum || deliveryLimit != UNLIMITED || retryDelay > 0;
  }

  long delayAfter(int failures) {
    return (long)
        Math.min(retryDelay * Math.pow(retryMultiplier, failures - 1), (double) maxRetryDelay);
  }

  /** A quorum queue knows only normal and high, which is above 4. */
  int laneFor(int priority) {
    return quorum ? (priority > 4 ? 1 : 0) : Math.min(priority, maxPriority);
  }
}
