package io.warren.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An exchange to {@linkplain AmqpConnection#declare(AmqpExchange) declare}. The factory methods
 * give durable ones.
 *
 * @param durable whether it outlives a restart
 * @param autoDelete whether it is deleted when its last binding is removed
 * @param arguments RabbitMQ's exchange arguments
 */
public record AmqpExchange(
    String name,
    String type,
    boolean durable,
    boolean autoDelete,
    Map<String, @Nullable Object> arguments) {

  public AmqpExchange {
    arguments = Fields.copyOf(arguments);
  }

  /** Routes to the bindings whose key equals the routing key. */
  public static AmqpExchange direct(String name) {
    return ofType(name, "direct");
  }

  /** Routes to every binding. */
  public static AmqpExchange fanout(String name) {
    return ofType(name, "fanout");
  }

  /** Routes by dotted patterns, in which {@code *} is one word and {@code #} any number. */
  public static AmqpExchange topic(String name) {
    return ofType(name, "topic");
  }

  /** Routes by comparing headers with each binding's arguments. */
  public static AmqpExchange headers(String name) {
    return ofType(name, "headers");
  }

  /** An exchange of any type that the broker has, such as {@code x-consistent-hash}. */
  public static AmqpExchange ofType(String name, String type) {
    return new AmqpExchange(name, type, true, false, Map.of());
  }

  /** Holds each message for its {@linkplain AmqpMessage.Builder#delay delay} before routing it. */
  public AmqpExchange withDelays() {
    String delayed = "x-delayed-message";
    return type.equals(delayed)
        ? this
        : new AmqpExchange(
            name, delayed, durable, autoDelete, Fields.with(arguments, "x-delayed-type", type));
  }

  /** Messages that match no binding go to this exchange. */
  public AmqpExchange withAlternateExchange(String exchange) {
    return withArgument("alternate-exchange", exchange);
  }

  /** Sets any argument. */
  public AmqpExchange withArgument(String argument, Object value) {
    return new AmqpExchange(
        name, type, durable, autoDelete, Fields.with(arguments, argument, value));
  }
}
