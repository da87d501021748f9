package io.warren.broker.loop;

import org.jspecify.annotations.Nullable;

/** A timer for the earliest of the times it is given. Its task has to cope with ringing early. */
public final class Alarm {
  public static final long NEVER = Long.MAX_VALUE;

  /** The wall clock may be set while a timer waits, so a long wait is taken in steps. */
  private static final long LONGEST_WAIT_MILLIS = 60_000;

  private final Loop loop;
  private final Runnable task;
  private long time = NEVER;
  private Loop.@Nullable Timer timer;

  public Alarm(Loop loop, Runnable task) {
    this.loop = loop;
    this.task = task;
  }

  public void ringBy(long deadline) {
    if (deadline < time) {
      cancel();
      time = deadline;
      timer =
          loop.schedule(
              Math.max(0, Math.min(deadline - loop.now(), LONGEST_WAIT_MILLIS)), this::ring);
    }
  }

  /** Sets it, unless it is set already. */
  public void ringIn(long millis) {
    if (timer == null) {
      ringBy(loop.now() + millis);
    }
  }

  public void cancel() {
    if (timer != null) {
      timer.cancel();
    }
    timer = null;
    time = NEVER;
  }

  private void ring() {
    timer = null;
    time = NEVER;
    task.run();
  }
}
