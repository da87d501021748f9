package io.warren.broker.management.definitions;

import io.warren.broker.engine.queue.QueueSettings;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.FieldValue;
import io.warren.broker.security.NamePattern;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Arguments for every queue or exchange whose name matches. Of several policies, only the one with
 * the highest priority applies.
 *
 * @param definition its keys are the names of arguments without their {@code x-}
 */
public record Policy(
    String name, NamePattern pattern, Scope scope, int priority, FieldTable definition) {

  private static final Set<String> QUEUE_KEYS =
      Set.of(
          "message-ttl",
          "expires",
          "max-length",
          "max-length-bytes",
          "delivery-limit",
          "consumer-timeout",
          "overflow",
          "dead-letter-exchange",
          "dead-letter-routing-key",
          "retry-delay",
          "retry-multiplier",
          "max-retry-delay");

  private static final String ALTERNATE_EXCHANGE = "alternate-exchange";

  /** These tune RabbitMQ's storage or placement, and change nothing that a client can see. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "queue-mode",
          "queue-version",
          "queue-master-locator",
          "queue-leader-locator",
          "dead-letter-strategy",
          "max-in-memory-length",
          "max-in-memory-bytes");

  /** The values of {@code apply-to}. */
  public enum Scope {
    ALL,
    QUEUES,
    CLASSIC_QUEUES,
    QUORUM_QUEUES,
    STREAMS,
    EXCHANGES;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    public static Scope labelled(String label) {
      List<String> labels = Arrays.stream(values()).map(Scope::label).toList();
      if (!labels.contains(label)) {
        throw new IllegalArgumentException(
            "apply-to is one of " + labels + ", not '" + label + "'");
      }
      return values()[labels.indexOf(label)];
    }
  }

  /** The keys of the definition that Warren cannot honour. */
  public List<String> unsupportedKeys() {
    return definition.entries().keySet().stream()
        .filter(key -> !QUEUE_KEYS.contains(key) && !key.equals(ALTERNATE_EXCHANGE))
        .filter(key -> !WITHOUT_EFFECT.contains(key))
        .toList();
  }

  public Policy withoutUnsupportedKeys() {
    FieldTable supported = definition;
    for (String key : unsupportedKeys()) {
      supported = supported.without(key);
    }
    return new Policy(name, pattern, scope, priority, supported);
  }

  /** Whether it matches something of one kind: classic queues, quorum queues or exchanges. */
  public boolean matches(Scope kind, String target) {
    boolean inScope =
        scope == kind || scope == Scope.ALL || (scope == Scope.QUEUES && kind != Scope.EXCHANGES);
    return inScope && pattern.matches(target);
  }

  public FieldTable queueArguments() {
    Map<String, FieldValue> arguments = new LinkedHashMap<>();
    definition
        .entries()
        .forEach(
            (key, value) -> {
              if (QUEUE_KEYS.contains(key)) {
                arguments.put("x-" + key, value);
              }
            });
    return FieldTable.of(arguments);
  }

  public FieldTable exchangeArguments() {
    FieldValue alternate = definition.get(ALTERNATE_EXCHANGE);
    return alternate == null
        ? FieldTable.EMPTY
        : FieldTable.EMPTY.with(ALTERNATE_EXCHANGE, alternate);
  }

  /** Refuses an unsupported key, or a value that the engine would refuse as an argument. */
  public void check() {
    String description = "policy '" + name + "'";
    if (!unsupportedKeys().isEmpty()) {
      throw new IllegalArgumentException(
          "Warren does not support " + unsupportedKeys() + " in " + description);
    }
    QueueSettings.of(
        new QueueDefinition(name, true, false, false, FieldTable.EMPTY),
        queueArguments(),
        description);
    new Exchange(
        new ExchangeDefinition(name, "direct", true, false, false, exchangeArguments()),
        description);
  }
}
