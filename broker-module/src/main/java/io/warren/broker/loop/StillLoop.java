package io.warren.broker.loop;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;

/** A loop for tools that open a stopped store. No timer rings, and tasks wait to be run. */
public final class StillLoop implements Loop {
  private final Deque<Runnable> tasks = new ArrayDeque<>();
  private final long now = System.currentTimeMillis();

  /** Runs tasks on the calling thread until there are none. */
  public void runTasks() {
    while (!tasks.isEmpty()) {
      tasks.remove().run();
    }
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  @Override
  public Timer schedule(long delayMillis, Runnable task) {
    return () -> {};
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public long nanoTime() {
    return 0;
  }

  @Override
  public Executor background() {
    return this;
  }
}
