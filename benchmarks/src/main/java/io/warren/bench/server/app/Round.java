package io.warren.bench.server.app;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * One run's numbered messages. Beans wait until their queue is opened, so that it can fill first.
 */
public final class Round {
  public static final String SINK = "sink";
  public static final String PLAIN = "plain";
  public static final String RELAY = "relay";
  public static final String INSERT = "insert";
  public static final String BATCH = "batch";

  private static final int BODY_SIZE = 1024;

  private record Tally(CountDownLatch open, CountDownLatch missing, AtomicIntegerArray arrivals) {}

  private static volatile Round current = new Round(0);

  private final int count;
  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();

  private Round(int count) {
    this.count = count;
  }

  public static Round begin(int count) {
    Round round = new Round(count);
    current = round;
    return round;
  }

  public static Round current() {
    return current;
  }

  public static byte[] body(int number) {
    return ByteBuffer.allocate(BODY_SIZE).putInt(number).array();
  }

  /** Returns the message's number. */
  public int arrive(String queue, byte[] body) {
    Tally tally = tally(queue);
    try {
      tally.open.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
    int number = ByteBuffer.wrap(body).getInt();
    tally.arrivals.incrementAndGet(number);
    tally.missing.countDown();
    return number;
  }

  /** Opens the queue, and returns the nanoseconds until each message had arrived exactly once. */
  public long drain(String queue) throws InterruptedException {
    Tally tally = tally(queue);
    long start = System.nanoTime();
    tally.open.countDown();
    boolean complete = tally.missing.await(2, TimeUnit.MINUTES);
    long nanos = System.nanoTime() - start;
    for (int number = 0; number < count; number++) {
      if (!complete || tally.arrivals.get(number) != 1) {
        throw new IllegalStateException("not every message arrived exactly once in " + queue);
      }
    }
    return nanos;
  }

  private Tally tally(String queue) {
    return tallies.computeIfAbsent(
        queue,
        unused ->
            new Tally(
                new CountDownLatch(1), new CountDownLatch(count), new AtomicIntegerArray(count)));
  }
}
