package io.warren.ra.inbound;

import io.warren.broker.settings.Values;
import io.warren.ra.link.Login;
import java.time.Duration;
import java.util.Map;

/** A bean's activation properties, checked and with their defaults filled in. */
record Plan(
    Login login,
    Declaration declaration,
    RetryPolicy retry,
    Order order,
    int concurrency,
    int prefetch,
    long prefetchBytes,
    boolean elastic,
    int batchSize,
    Duration batchWait) {

  private static final int MAX_PREFETCH = 65_535;

  /** Refuses with an {@link IllegalArgumentException} that names the property. */
  static Plan of(Map<String, String> given, boolean batches) {
    var properties = new ActivationProperties(given);
    if (!batches) {
      properties.forbid("needs a bean that implements AmqpBatchListener", "batchSize", "batchWait");
    }
    Order order = properties.get("order", "none", Order::parse);
    boolean serial = order.kind() == Order.Kind.QUEUE;
    int concurrency = properties.number("concurrency", serial ? 1 : 16, 1, 1000);
    if (serial && concurrency > 1) {
      properties.forbid("must be 1 when order is queue", "concurrency");
    }
    int batchSize = properties.number("batchSize", batches ? 100 : 1, 1, MAX_PREFETCH);
    // Messages that wait behind their key take up room, so order by key has to look further ahead.
    int lookahead = Math.max(2 * batchSize, order.isRequested() && !serial ? 256 : 8);
    int prefetch = Math.min(MAX_PREFETCH, concurrency * lookahead);
    return new Plan(
        Login.of(given.get("virtualHost"), given.get("user"), given.get("password")),
        Declaration.of(properties),
        RetryPolicy.of(properties),
        order,
        concurrency,
        properties.number("prefetch", prefetch, batchSize, MAX_PREFETCH),
        properties.get("prefetchBytes", "8MiB", Values.size("1", "1TiB")),
        !properties.has("prefetch") && !order.isRequested(),
        batchSize,
        properties.duration("batchWait", "10ms"));
  }

  String queue() {
    return declaration.queue();
  }
}
