package io.warren.broker.amqp.server;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs an action later, once however often it is asked for. */
final class Countdown {
  private final ScheduledExecutorService loop;
  private final Runnable action;
  private @Nullable Future<?> pending;

  Countdown(ScheduledExecutorService loop, Runnable action) {
    this.loop = loop;
    this.action = action;
  }

  /** Rings after the delay, unless it is set already. */
  void set(Duration delay) {
    if (pending == null) {
      pending = loop.schedule(this::ring, delay.toNanos(), TimeUnit.NANOSECONDS);
    }
  }

  /** Rings in the loop's next turn. Unlike a plain task, that lets every socket be read first. */
  void setForNextTurn() {
    set(Duration.ZERO);
  }

  void cancel() {
    if (pending != null) {
      pending.cancel(false);
      pending = null;
    }
  }

  private void ring() {
    pending = null;
    action.run();
  }
}
