package io.warren.bench.wire;

import io.warren.broker.message.MessageProperties;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A description of traffic. Unless changed: one producer sends transient 16-byte messages through
 * the default exchange to one durable queue, whose consumer acknowledges automatically.
 */
final class Flow {
  static final String EXCHANGE = "bench";

  /** A queue on the way to the consumed ones, for flows that need one. */
  static final String DETOUR = "bench-detour";

  /** Declares what a flow needs beyond its queues. */
  interface Setup {
    void apply(Wire wire) throws IOException;
  }

  /** What a consumer does with a delivery. */
  enum Settling {
    AUTOMATIC,
    ACK,
    /** Requeues it the first time. */
    REQUEUE,
    /** Rejects what comes from the detour. */
    DEAD_LETTER
  }

  int size = Stamp.SIZE;
  int producers = 1;
  int consumers = 1;
  int window;
  boolean transactional;
  double rate = Double.POSITIVE_INFINITY;
  List<String> queues = names(1);
  Map<String, Object> queueArguments = Map.of();
  Setup setup = wire -> {};
  String exchange = "";
  IntFunction<String> key = number -> queues.get(number % queues.size());
  IntFunction<MessageProperties> properties = number -> MessageProperties.NONE;
  int copies = 1;
  Settling settling = Settling.AUTOMATIC;
  boolean ordered = true;

  private static List<String> names(int count) {
    return IntStream.range(0, count).mapToObj(each -> "bench-" + each).toList();
  }

  /** Persistent messages, each acknowledged by hand. */
  Flow persistent(int bodySize) {
    size = bodySize;
    properties = number -> MessageProperties.PERSISTENT;
    settling = Settling.ACK;
    return this;
  }

  Flow confirmsInFlight(int count) {
    window = count;
    return this;
  }

  Flow commitEach() {
    transactional = true;
    return this;
  }

  Flow connections(int producing, int consuming) {
    producers = producing;
    consumers = consuming;
    return this;
  }

  Flow perSecond(double messages) {
    rate = messages;
    return this;
  }

  Flow queues(int count, Map<String, Object> arguments) {
    queues = names(count);
    queueArguments = arguments;
    return this;
  }

  /** Publishes to {@link #EXCHANGE}, which the setup declares. */
  Flow routed(Setup declare, IntFunction<String> keys) {
    exchange = EXCHANGE;
    setup = declare;
    key = keys;
    return this;
  }

  Flow fanOut(int count) {
    copies = count;
    return queues(count, Map.of())
        .routed(
            wire -> {
              wire.declareExchange(EXCHANGE, "fanout", Map.of());
              for (String queue : queues) {
                wire.bind(queue, EXCHANGE, "", Map.of());
              }
            },
            number -> "");
  }

  /** Publishes to {@link #DETOUR}, which dead-letters into the first queue. */
  Flow viaDetour() {
    setup =
        wire ->
            wire.declareQueue(
                DETOUR,
                Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", queues.get(0)));
    key = number -> DETOUR;
    return this;
  }

  /** The messages take these properties in turn. */
  Flow cycling(int count, IntFunction<MessageProperties> variant) {
    List<MessageProperties> variants = IntStream.range(0, count).mapToObj(variant).toList();
    properties = number -> variants.get(number % count);
    return this;
  }

  Flow settling(Settling how) {
    settling = how;
    return this;
  }

  Flow inAnyOrder() {
    ordered = false;
    return this;
  }

  void declare(Wire wire) throws IOException {
    for (String queue : queues) {
      wire.declareQueue(queue, queueArguments);
    }
    setup.apply(wire);
  }

  void delete(Wire wire) throws IOException {
    wire.deleteExchange(EXCHANGE);
    wire.deleteQueue(DETOUR);
    for (String queue : queues) {
      wire.deleteQueue(queue);
    }
  }
}
