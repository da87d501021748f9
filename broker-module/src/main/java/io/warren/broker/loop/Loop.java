package io.warren.broker.loop;

import java.util.concurrent.Executor;

/** The thread that owns the engine. {@link #execute} may be called from any thread. */
public interface Loop extends Executor {
  /** A scheduled task. */
  interface Timer {
    void cancel();
  }

  Timer schedule(long delayMillis, Runnable task);

  /** Milliseconds since the epoch. Deadlines use it, because they outlive the process. */
  long now();

  /** For measuring how long something took. */
  long nanoTime();

  /** Other threads, for waiting on the disk. A long task must not hold up the next. */
  Executor background();
}
