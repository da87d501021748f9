package io.warren.ra.inbound;

import static io.warren.broker.error.ReplyCode.NOT_FOUND;

import io.warren.api.AmqpException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.Topology;
import io.warren.ra.link.Causes;
import io.warren.ra.link.Link;
import io.warren.ra.link.Messages;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * The queue, exchange and bindings that a bean asks for. What it says nothing about is taken as it
 * is found; what it spells out has to match.
 */
record Declaration(
    String queue,
    boolean enabled,
    FieldTable queueArguments,
    String exchange,
    String exchangeType,
    FieldTable exchangeArguments,
    List<String> bindingKeys,
    FieldTable bindingArguments) {

  static Declaration of(ActivationProperties properties) {
    if (!properties.has("queue")) {
      throw new IllegalArgumentException("Activation property queue is required");
    }
    boolean enabled = properties.flag("declare", true);
    if (!enabled) {
      properties.forbid("has no effect when declare is false", "queueArguments", "exchange");
    }
    if (!properties.has("exchange")) {
      properties.forbid(
          "needs the property exchange",
          "exchangeType",
          "exchangeArguments",
          "bindingKeys",
          "bindingArguments");
    }
    return new Declaration(
        properties.get("queue", "", Declaration::name),
        enabled,
        properties.table("queueArguments"),
        properties.get("exchange", "", Declaration::name),
        properties.get("exchangeType", "", type -> name(type).toLowerCase(Locale.ROOT)),
        properties.table("exchangeArguments"),
        properties.get(
            "bindingKeys",
            "",
            keys ->
                ActivationProperties.split(keys).stream()
                    .map(key -> name(ActivationProperties.unquoted(key)))
                    .toList()),
        properties.table("bindingArguments"));
  }

  private static String name(String name) {
    return Messages.name("it", name);
  }

  void apply(Link link) {
    if (!enabled) {
      return;
    }
    boolean hasExchange = !exchange.isEmpty();
    if (hasExchange && (spellsOutExchange() || !exists(link, t -> t.checkExchange(exchange)))) {
      String type = exchangeType.isEmpty() ? "topic" : exchangeType;
      var definition =
          new ExchangeDefinition(exchange, type, true, false, false, exchangeArguments);
      run(link, "exchange, exchangeType or exchangeArguments", t -> t.declareExchange(definition));
    }
    if (!queueArguments.isEmpty() || !exists(link, t -> t.checkQueue(queue))) {
      var definition = new QueueDefinition(queue, true, false, false, queueArguments);
      run(link, "queue or queueArguments", t -> t.declareQueue(definition));
    }
    for (String key : hasExchange ? keys() : List.<String>of()) {
      var binding =
          new BindingDefinition(
              exchange, BindingDefinition.Target.QUEUE, queue, key, bindingArguments);
      run(link, "bindingKeys or bindingArguments", t -> t.bind(binding));
    }
  }

  /** Names that start with "amq." are the broker's own, and cannot be declared. */
  private boolean spellsOutExchange() {
    return !exchange.startsWith("amq.") && !(exchangeType.isEmpty() && exchangeArguments.isEmpty());
  }

  private List<String> keys() {
    if (!bindingKeys.isEmpty()) {
      return bindingKeys;
    }
    return switch (exchangeType) {
      case "direct" -> List.of(queue);
      case "topic", "fanout", "headers" -> List.of("#");
      case "x-consistent-hash" -> List.of("1");
      // It may route either way, and AMQP has no way to ask.
      default -> List.of("#", queue);
    };
  }

  private static boolean exists(Link link, Consumer<Topology> check) {
    try {
      run(link, "queue or exchange", check);
      return true;
    } catch (AmqpException e) {
      if (Causes.isRefusal(e, NOT_FOUND)) {
        return false;
      }
      throw e;
    }
  }

  private static void run(Link link, String properties, Consumer<Topology> operation) {
    try {
      link.topology(
          topology -> {
            operation.accept(topology);
            return true;
          });
    } catch (AmqpException e) {
      throw new AmqpException(e.getMessage() + " (activation property " + properties + ")", e);
    }
  }
}
