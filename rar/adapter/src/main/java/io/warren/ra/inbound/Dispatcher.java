package io.warren.ra.inbound;

import io.warren.ra.inbound.Inbox.Batch;
import io.warren.ra.link.Received;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Hands an inbox's batches to workers. Workers are hired one at a time while there is more to do
 * than they can take, and leave when there is not, so an idle bean holds no thread.
 */
final class Dispatcher {
  /** All workers but the last leave this soon, since other beans may be waiting for threads. */
  private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition due = lock.newCondition();
  private final CompletableFuture<Boolean> drained = new CompletableFuture<>();
  private final Map<Thread, Batch> running = new HashMap<>();
  private final Plan plan;
  private final Inbox inbox;
  private final Scheduler scheduler;
  private final Runnable hire;
  private int workers;
  private int idle;
  private boolean hiring;
  private boolean closed;

  /** {@code hire} must lead, without blocking, to {@link #hired} or {@link #notHired}. */
  Dispatcher(Plan plan, Scheduler scheduler, Runnable hire) {
    this.plan = plan;
    this.inbox = new Inbox(plan);
    this.scheduler = scheduler;
    this.hire = hire;
  }

  void add(Received received) {
    lock.lock();
    try {
      int before = inbox.available();
      inbox.add(received, System.nanoTime());
      // Otherwise a worker is on its way already, and will wake the next.
      if (inbox.available() > before && (before == 0 || before + 1 == plan.batchSize())) {
        wake();
      }
    } finally {
      lock.unlock();
    }
  }

  private void wake() {
    if (closed || inbox.available() == 0) {
      return;
    }
    if (idle > 0) {
      due.signal();
    } else if (!hiring && workers < plan.concurrency()) {
      hiring = true;
      hire.run();
    }
  }

  void hired() {
    locked(
        () -> {
          hiring = false;
          workers++;
        });
  }

  void notHired() {
    locked(
        () -> {
          hiring = false;
          wake();
        });
  }

  void left() {
    locked(
        () -> {
          workers--;
          wake();
        });
  }

  /** The calling worker's next batch, or null if it should leave, at the latest by the deadline. */
  @Nullable Batch take(long deadline) throws InterruptedException {
    lock.lock();
    try {
      for (long now; !closed && deadline - (now = System.nanoTime()) > 0; ) {
        long wait = inbox.nanosUntilDue(now);
        if (wait == 0) {
          Batch batch = inbox.take();
          running.put(Thread.currentThread(), batch);
          wake();
          return batch;
        }
        long patience = workers > 1 && wait == Long.MAX_VALUE ? LINGER_NANOS : wait;
        idle++;
        try {
          if (due.awaitNanos(Math.min(patience, deadline - now)) <= 0 && patience != wait) {
            break;
          }
        } finally {
          idle--;
        }
      }
      return null;
    } finally {
      lock.unlock();
    }
  }

  /** Ends the calling worker's batch, which comes again after a delay if one is given. */
  void finish(Batch batch, OptionalLong againInMillis) {
    boolean last;
    lock.lock();
    try {
      running.remove(Thread.currentThread());
      last = closed && running.isEmpty();
      if (againInMillis.isPresent()) {
        inbox.putBack(batch);
      }
      if (againInMillis.orElse(0) == 0) {
        inbox.unblock(batch, againInMillis.isPresent());
      } else if (!closed) {
        scheduler.after(againInMillis.getAsLong(), () -> resume(batch));
      }
    } finally {
      lock.unlock();
    }
    if (last) {
      drained.complete(true);
    }
  }

  private void resume(Batch batch) {
    locked(
        () -> {
          inbox.unblock(batch, true);
          wake();
        });
  }

  /** Hands out no more. The result completes when the last running batch has finished. */
  CompletableFuture<Boolean> close() {
    boolean empty;
    lock.lock();
    try {
      closed = true;
      due.signalAll();
      empty = running.isEmpty();
    } finally {
      lock.unlock();
    }
    if (empty) {
      drained.complete(true);
    }
    return drained;
  }

  /** Interrupts the running batches, which are not to blame for it. */
  void abandon() {
    locked(
        () ->
            running.forEach(
                (thread, batch) -> {
                  batch.messages().forEach(Pending::refund);
                  thread.interrupt();
                }));
  }

  private void locked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }
}
