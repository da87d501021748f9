package io.warren.broker.amqp.server;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Shares the loop among connections with input left over. One read can be seconds of work, if each
 * of its messages goes to a thousand queues. However many connections have such work, the loop
 * spends about one slice on them and then looks at the other sockets.
 */
final class TimeSlices {
  private static final long SLICE_NANOS = 2_000_000;

  /** The clock costs too much to read for every method, and a short read never needs it. */
  private static final int METHODS_PER_LOOK = 8;

  private final Queue<Inbox> line = new ArrayDeque<>();
  private final Countdown nextTurn;
  private int methods;
  private long start;

  TimeSlices(ScheduledExecutorService loop) {
    this.nextTurn = new Countdown(loop, this::serve);
  }

  void begin() {
    methods = 0;
  }

  /** Counts a method, and says whether the slice has room for it. */
  boolean hasTimeLeft() {
    if (++methods % METHODS_PER_LOOK != 0) {
      return true;
    }
    long now = System.nanoTime();
    if (methods == METHODS_PER_LOOK) {
      start = now;
    }
    return now - start < SLICE_NANOS;
  }

  void join(Inbox inbox) {
    line.add(inbox);
    nextTurn.setForNextTurn();
  }

  private void serve() {
    long began = System.nanoTime();
    try {
      for (int left = line.size(); left > 0 && System.nanoTime() - began < SLICE_NANOS; left--) {
        line.remove().readKept();
      }
    } finally {
      if (!line.isEmpty()) {
        nextTurn.setForNextTurn();
      }
    }
  }
}
