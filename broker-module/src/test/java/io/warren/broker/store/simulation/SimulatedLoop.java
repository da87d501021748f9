package io.warren.broker.store.simulation;

import io.warren.broker.loop.Loop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.Executor;

/** The engine thread, its clock and its background threads, all on the caller's thread. */
public final class SimulatedLoop implements Loop {
  private record Scheduled(long time, long number, Runnable task) {}

  private final Random random;
  private final Deque<Runnable> tasks = new ArrayDeque<>();
  private final List<Runnable> jobs = new ArrayList<>();
  private final TreeSet<Scheduled> timers =
      new TreeSet<>(Comparator.comparingLong(Scheduled::time).thenComparingLong(Scheduled::number));
  private final long nanosPerReading;
  private long now;
  private long nanos;
  private long scheduled;
  private boolean inJob;

  /** The log finds out how long a sync takes, and leaves slow ones to the background. */
  public SimulatedLoop(Random random, long now, boolean slowSyncs) {
    this.random = random;
    this.now = now;
    this.nanosPerReading = slowSyncs ? 5_000_000 : 1_000;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  @Override
  public Timer schedule(long delayMillis, Runnable task) {
    Scheduled timer = new Scheduled(now + delayMillis, scheduled++, task);
    timers.add(timer);
    return () -> timers.remove(timer);
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public long nanoTime() {
    nanos += nanosPerReading;
    return nanos;
  }

  @Override
  public Executor background() {
    return jobs::add;
  }

  public int timersSet() {
    return timers.size();
  }

  /** Whether a background job is running, so that the engine thread could be doing anything. */
  boolean isInJob() {
    return inJob;
  }

  void advance(long millis) {
    now += millis;
  }

  /** Runs one task, due timer or job, and says whether there was any. */
  boolean step() {
    boolean timerDue = !timers.isEmpty() && timers.first().time <= now;
    if (!jobs.isEmpty() && ((tasks.isEmpty() && !timerDue) || random.nextInt(4) == 0)) {
      run(jobs.remove(random.nextInt(jobs.size())), true);
    } else if (timerDue && (tasks.isEmpty() || random.nextBoolean())) {
      run(timers.pollFirst().task, false);
    } else if (!tasks.isEmpty()) {
      run(tasks.remove(), false);
    } else {
      return false;
    }
    return true;
  }

  /** Runs everything that happens in this much time. */
  public void runFor(long millis) {
    long end = now + millis;
    for (int steps = 0; ; steps++) {
      if (steps > 5_000_000) {
        throw new AssertionError("the engine is spinning");
      }
      if (!step()) {
        if (timers.isEmpty() || timers.first().time > end) {
          now = end;
          return;
        }
        now = timers.first().time;
      }
    }
  }

  /** Runs a task of the engine thread now, as one that arrives from a socket would. */
  void runTask(Runnable task) {
    run(task, false);
  }

  private void run(Runnable work, boolean job) {
    boolean outer = inJob;
    inJob = job;
    try {
      work.run();
    } finally {
      inJob = outer;
    }
  }
}
