package io.warren.bench.wire;

import io.warren.bench.wire.Flow.Settling;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** One consuming connection of a flow, which checks the order of what it gets. */
final class Receiver implements AutoCloseable {
  private static final int PREFETCH = 1000;

  final Wire wire;
  final Histogram latency = new Histogram(2);
  long fingerprint;
  long lastArrival;

  /** Written after each read, and after the fields above. */
  volatile long received;

  private final Flow flow;
  private final Incoming incoming;

  /** For each queue, the lowest number that each producer may yet send. */
  private final Map<String, int[]> expected = new HashMap<>();

  private long count;

  Receiver(int port, Flow flow) throws IOException {
    this.wire = new Wire(port);
    this.flow = flow;
    this.incoming = wire.incoming;
    incoming.listener = this::onDelivery;
  }

  void subscribe(List<String> queues) throws IOException {
    wire.prefetch(PREFETCH);
    for (String queue : queues) {
      wire.consume(queue, flow.settling == Settling.AUTOMATIC);
    }
    received = count;
  }

  /** Until it is closed. */
  void receive() throws IOException {
    try {
      while (true) {
        wire.read();
        received = count;
      }
    } catch (ClosedChannelException e) {
      // The run is over.
    }
  }

  /** Fetches one message at a time, until it has that many. */
  void fetch(String queue, long total) throws IOException {
    while (count < total) {
      wire.get(queue);
    }
    received = count;
  }

  private void onDelivery() {
    boolean again = flow.settling == Settling.REQUEUE && !incoming.redelivered;
    if (again
        || (flow.settling == Settling.DEAD_LETTER && incoming.consumerTag.equals(Flow.DETOUR))) {
      wire.reject(incoming.tag, again);
      return;
    }
    if (flow.settling != Settling.AUTOMATIC) {
      wire.ack(incoming.tag);
    }
    if (flow.ordered) {
      checkOrder(Stamp.producer(incoming.stamp), Stamp.number(incoming.stamp));
    }
    fingerprint += Stamp.fingerprint(incoming.stamp);
    lastArrival = System.nanoTime();
    latency.recordValue(lastArrival - Stamp.nanos(incoming.stamp));
    count++;
  }

  private void checkOrder(int producer, int number) {
    int[] next = expected.get(incoming.consumerTag);
    if (next == null) {
      next = new int[flow.producers];
      expected.put(incoming.consumerTag, next);
    }
    if (number < next[producer]) {
      throw new IllegalStateException(
          "message "
              + number
              + " came after "
              + (next[producer] - 1)
              + " in "
              + incoming.consumerTag);
    }
    next[producer] = number + 1;
  }

  @Override
  public void close() throws IOException {
    wire.close();
  }
}
