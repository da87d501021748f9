package io.warren.api;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A queue to {@linkplain AmqpConnection#declare(AmqpQueue) declare}, such as {@code
 * AmqpQueue.named("unpaid").withMessageTtl(ofMinutes(30)).withDeadLetterQueue("overdue")}.
 *
 * @param durable whether it outlives a restart
 * @param autoDelete whether it is deleted when its last consumer leaves
 * @param arguments RabbitMQ's queue arguments
 */
public record AmqpQueue(
    String name, boolean durable, boolean autoDelete, Map<String, @Nullable Object> arguments) {

  public AmqpQueue {
    arguments = Fields.copyOf(arguments);
  }

  /** A durable queue. */
  public static AmqpQueue named(String name) {
    return new AmqpQueue(name, true, false, Map.of());
  }

  /** Messages expire after waiting this long. */
  public AmqpQueue withMessageTtl(Duration timeToLive) {
    return withArgument("x-message-ttl", timeToLive.toMillis());
  }

  /** Holds at most this many ready messages, and refuses further sends. */
  public AmqpQueue withMaxLength(long messages) {
    return withArgument("x-max-length", messages).withArgument("x-overflow", "reject-publish");
  }

  /** Delivers higher priorities first, from this one down to 0. */
  public AmqpQueue withMaxPriority(int priority) {
    return withArgument("x-max-priority", priority);
  }

  /** Expired and rejected messages go to this exchange, under their own routing keys. */
  public AmqpQueue withDeadLetterExchange(String exchange) {
    return withArgument("x-dead-letter-exchange", exchange);
  }

  /** Expired and rejected messages go straight to this queue. */
  public AmqpQueue withDeadLetterQueue(String queue) {
    return withDeadLetterExchange("").withArgument("x-dead-letter-routing-key", queue);
  }

  /** Sets any argument. */
  public AmqpQueue withArgument(String argument, Object value) {
    return new AmqpQueue(name, durable, autoDelete, Fields.with(arguments, argument, value));
  }
}
