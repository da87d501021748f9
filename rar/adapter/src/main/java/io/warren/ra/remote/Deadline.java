package io.warren.ra.remote;

import java.time.Duration;

/** A point in {@link System#nanoTime}. */
record Deadline(long nanos) {
  /** How long anything but a send waits for a broker's answer. */
  static final Duration PATIENCE = Duration.ofSeconds(30);

  /** A wait of at most so many nanoseconds, which says whether it is over. */
  interface Wait {
    boolean upTo(long nanos) throws InterruptedException;
  }

  static Deadline after(Duration timeout) {
    return new Deadline(System.nanoTime() + timeout.toNanos());
  }

  static Deadline usual() {
    return after(PATIENCE);
  }

  Duration left() {
    return Duration.ofNanos(Math.max(0, nanos - System.nanoTime()));
  }

  boolean hasPassed() {
    return nanos - System.nanoTime() <= 0;
  }

  Deadline atMost(Duration timeout) {
    return left().compareTo(timeout) < 0 ? this : after(timeout);
  }

  Deadline atLeast(Duration timeout) {
    return left().compareTo(timeout) > 0 ? this : after(timeout);
  }

  /** Repeats a wait until it is over or the time is up. An interrupt is kept for later. */
  void await(Wait wait) {
    boolean interrupted = false;
    for (boolean over = false; !over && !hasPassed(); ) {
      try {
        over = wait.upTo(left().toNanos());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
