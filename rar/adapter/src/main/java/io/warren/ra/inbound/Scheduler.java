package io.warren.ra.inbound;

import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkAdapter;
import jakarta.resource.spi.work.WorkEvent;
import jakarta.resource.spi.work.WorkException;
import jakarta.resource.spi.work.WorkManager;
import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** One bean's use of the container's threads and the adapter's timer. No method blocks. */
final class Scheduler {
  private static final System.Logger LOG = System.getLogger(Scheduler.class.getName());

  private static final long RESUBMIT_MILLIS = 100;

  private final WorkManager workManager;
  private final ScheduledExecutorService timer;
  private final Set<AtomicReference<Runnable>> waiting = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  Scheduler(WorkManager workManager, ScheduledExecutorService timer) {
    this.workManager = workManager;
    this.timer = timer;
  }

  /** Runs a short task on the timer. */
  void after(long millis, Runnable task) {
    if (!closed) {
      var holder = new AtomicReference<>(task);
      waiting.add(holder);
      timer.schedule(() -> run(holder), millis, TimeUnit.MILLISECONDS);
    }
  }

  private void run(AtomicReference<Runnable> holder) {
    Runnable task = holder.get();
    if (waiting.remove(holder) && task != null && !closed) {
      task.run();
    }
  }

  /** Runs a task on a thread of the container's, as soon as the container has one. */
  void work(long afterMillis, Runnable task) {
    after(afterMillis, () -> new Job(task).submit());
  }

  /**
   * Drops what is waiting, which would keep an undeployed application in memory until it is due.
   */
  void close() {
    closed = true;
    waiting.forEach(holder -> holder.set(null));
    waiting.clear();
  }

  private final class Job extends WorkAdapter implements Work {
    private final Runnable task;
    private final AtomicBoolean claimed = new AtomicBoolean();

    Job(Runnable task) {
      this.task = task;
    }

    void submit() {
      try {
        workManager.scheduleWork(this, WorkManager.INDEFINITE, null, this);
      } catch (WorkException | RuntimeException e) {
        LOG.log(Level.DEBUG, "The work manager refused", e);
        resubmit();
      }
    }

    @Override
    public void workRejected(WorkEvent event) {
      resubmit();
    }

    private void resubmit() {
      if (claimed.compareAndSet(false, true)) {
        work(RESUBMIT_MILLIS, task);
      }
    }

    @Override
    public void run() {
      if (claimed.compareAndSet(false, true)) {
        task.run();
      }
    }

    /** Every task gives up its thread by itself, within a second of its current delivery. */
    @Override
    public void release() {}
  }
}
