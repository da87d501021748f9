package io.warren.bench.wire;

import static io.warren.bench.wire.Flow.EXCHANGE;
import static io.warren.broker.message.MessageProperties.PERSISTENT;

import io.warren.bench.wire.Flow.Settling;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The traffic that is measured. */
final class Flows {
  private static final int KIB = 1024;
  private static final int ROUTED_QUEUES = 10;
  private static final int DELAY_MILLIS = 100;

  private Flows() {}

  static Flow tiny() {
    return new Flow();
  }

  static Flow confirmed(int inFlight) {
    return new Flow().persistent(KIB).confirmsInFlight(inFlight);
  }

  static Flow committed(int producers) {
    return new Flow().persistent(KIB).commitEach().connections(producers, 1);
  }

  static Flow large() {
    return new Flow().persistent(256 * KIB).confirmsInFlight(16);
  }

  /** Keys that each match one of that many bindings of a direct or topic exchange. */
  static Flow keyed(String type, int bindings) {
    Flow flow = new Flow().queues(ROUTED_QUEUES, Map.of());
    String tail = type.equals("topic") ? ".*.#" : ".eu.paid";
    List<String> keys =
        IntStream.range(0, Math.min(bindings, 1000))
            .mapToObj(each -> "orders.shop" + each + ".eu.paid")
            .toList();
    return flow.routed(
        wire -> {
          wire.declareExchange(EXCHANGE, type, Map.of());
          for (int i = 0; i < bindings; i++) {
            wire.bind(
                flow.queues.get(i % ROUTED_QUEUES), EXCHANGE, "orders.shop" + i + tail, Map.of());
          }
        },
        number -> keys.get(number % keys.size()));
  }

  static Flow headers(int bindings) {
    Flow flow = new Flow().queues(ROUTED_QUEUES, Map.of());
    return flow.cycling(
            bindings,
            each ->
                MessageProperties.NONE
                    .withHeader("kind", "order")
                    .withHeader("shop", each)
                    .withHeader("region", "eu"))
        .routed(
            wire -> {
              wire.declareExchange(EXCHANGE, "headers", Map.of());
              for (int i = 0; i < bindings; i++) {
                wire.bind(
                    flow.queues.get(i % ROUTED_QUEUES),
                    EXCHANGE,
                    "",
                    Map.of("kind", "order", "shop", i));
              }
            },
            number -> "");
  }

  static Flow manyQueues(int count) {
    return confirmed(1000).queues(count, Map.of());
  }

  static Flow manyConnections(int pairs) {
    return confirmed(10).queues(pairs, Map.of()).connections(pairs, pairs);
  }

  static Flow priorities() {
    return confirmed(1000)
        .queues(1, Map.of("x-max-priority", 9))
        .cycling(10, each -> PERSISTENT.with(Property.PRIORITY, each))
        .inAnyOrder();
  }

  static Flow requeued() {
    return confirmed(1000).settling(Settling.REQUEUE).inAnyOrder();
  }

  static Flow deadLettered() {
    return confirmed(1000).viaDetour().settling(Settling.DEAD_LETTER);
  }

  /** Delays of {@code least} to {@code least + spread} milliseconds, mixed. */
  static Flow delayedByExchange(int least, int spread) {
    Flow flow = confirmed(1000).inAnyOrder();
    return flow.cycling(
            1009, each -> PERSISTENT.withHeader("x-delay", least + scatter(each, spread)))
        .routed(
            wire -> {
              wire.declareExchange(
                  EXCHANGE, "x-delayed-message", Map.of("x-delayed-type", "fanout"));
              wire.bind(flow.queues.get(0), EXCHANGE, "", Map.of());
            },
            number -> "");
  }

  /** The same by expiry and dead-lettering, which is how RabbitMQ does it without a plugin. */
  static Flow delayedByExpiry(int least, int spread) {
    return confirmed(1000)
        .inAnyOrder()
        .viaDetour()
        .cycling(
            1009,
            each ->
                PERSISTENT.with(
                    Property.EXPIRATION, String.valueOf(least + scatter(each, spread))));
  }

  static Flow delayed(boolean builtIn) {
    return builtIn ? delayedByExchange(DELAY_MILLIS, 0) : delayedByExpiry(DELAY_MILLIS, 0);
  }

  static Flow backlog(int size) {
    return new Flow().persistent(size).confirmsInFlight(10_000);
  }

  private static int scatter(int index, int spread) {
    return (int) (index * 389L % 1009 * spread / 1009);
  }
}
