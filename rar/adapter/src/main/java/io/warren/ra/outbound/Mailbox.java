package io.warren.ra.outbound;

import io.warren.api.AmqpException;
import io.warren.ra.link.Received;
import io.warren.ra.link.Receiver;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lets an application's thread wait for a consumer's deliveries. */
final class Mailbox implements Receiver {
  private final String queue;
  private final Queue<Received> arrived = new ArrayDeque<>();
  private @Nullable String endedBecause;

  Mailbox(String queue) {
    this.queue = queue;
  }

  /** The {@link System#nanoTime} at which a timeout ends. A huge timeout means for ever. */
  static long deadline(Duration timeout) {
    if (timeout.isNegative()) {
      throw new IllegalArgumentException("A timeout cannot be negative: " + timeout);
    }
    return System.nanoTime() + Math.min(TimeUnit.NANOSECONDS.convert(timeout), Long.MAX_VALUE / 2);
  }

  @Override
  public synchronized void receive(Received received) {
    arrived.add(received);
    notifyAll();
  }

  @Override
  public synchronized void ended(String reason) {
    endedBecause = reason;
    notifyAll();
  }

  synchronized boolean hasEnded() {
    return endedBecause != null;
  }

  synchronized @Nullable Received poll() {
    return arrived.poll();
  }

  /** The next delivery, or null at the deadline. */
  synchronized @Nullable Received await(long deadline) {
    try {
      for (long left; arrived.isEmpty() && (left = deadline - System.nanoTime()) > 0; ) {
        if (endedBecause != null) {
          throw new AmqpException("Stopped waiting on queue '" + queue + "': " + endedBecause);
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
      return arrived.poll();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AmqpException("Interrupted while waiting on queue '" + queue + "'", e);
    }
  }
}
