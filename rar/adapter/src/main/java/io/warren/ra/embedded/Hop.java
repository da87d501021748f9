package io.warren.ra.embedded;

import io.warren.api.AmqpException;
import io.warren.broker.error.BrokerException;
import io.warren.broker.session.Gateway;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.OutcomeUnknownException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries work from any thread to the engine's, and the answer back. */
final class Hop {
  private static final System.Logger LOG = System.getLogger(Hop.class.getName());

  /** Only a hung disk takes this long. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** How soon a waiting caller notices that the engine has stopped. */
  private static final long WATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Gateway gateway;
  private final Set<Consumer<String>> watchers = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Throwable failure;
  private volatile boolean stopped;

  Hop(Gateway gateway) {
    this.gateway = gateway;
    gateway
        .stopped()
        .whenComplete(
            (nothing, cause) -> {
              failure = cause;
              stopped = true;
              watchers.forEach(watcher -> watcher.accept(silence()));
            });
  }

  /** Tells the watcher why, when the engine stops. Running the result ends the watch. */
  Runnable watch(Consumer<String> watcher) {
    watchers.add(watcher);
    return () -> watchers.remove(watcher);
  }

  boolean isStopped() {
    return stopped;
  }

  <T extends @Nullable Object> T call(Supplier<T> task) {
    return new Call<>(task, false).go();
  }

  /** Like {@link #call}, but returns only when the task's effect is on disk. */
  <T extends @Nullable Object> T callDurably(Supplier<T> task) {
    return new Call<>(task, true).go();
  }

  /** Runs a task without waiting, unless the engine has stopped. */
  void post(Runnable task) {
    try {
      gateway
          .executor()
          .execute(
              () -> {
                if (!stopped) {
                  task.run();
                }
              });
    } catch (RejectedExecutionException e) {
      LOG.log(Level.DEBUG, "The broker has stopped", e);
    }
  }

  private String silence() {
    Throwable cause = failure;
    return !stopped
        ? "The broker has not answered for " + PATIENCE.toSeconds() + " s"
        : cause == null ? "The broker has stopped" : "The broker has stopped: " + cause;
  }

  /** A task with one waiting caller. Either the engine starts it or the caller withdraws it. */
  final class Call<T extends @Nullable Object> implements Runnable {
    private final Thread caller = Thread.currentThread();
    private final AtomicBoolean claimed = new AtomicBoolean();
    private final Supplier<T> task;
    private final boolean durable;
    private @Nullable T result;
    private @Nullable Throwable refusal;
    private volatile boolean done;

    Call(Supplier<T> task, boolean durable) {
      this.task = task;
      this.durable = durable;
    }

    @Override
    public void run() {
      if (!claimed.compareAndSet(false, true)) {
        return;
      }
      try {
        result = task.get();
      } catch (RuntimeException | Error e) {
        refusal = e;
      }
      if (durable && refusal == null) {
        gateway.whenDurable(this::finish);
      } else {
        finish();
      }
    }

    private void finish() {
      done = true;
      LockSupport.unpark(caller);
    }

    private T go() {
      post(this);
      return result();
    }

    /** Waits for it to finish, and withdraws it if it has not started by then. */
    boolean withdrawAfter(Duration timeout) {
      waitUpTo(timeout);
      return !done && !stopped && claimed.compareAndSet(false, true);
    }

    @SuppressWarnings("NullAway") // The result is null only if the task's was.
    T result() {
      waitUpTo(PATIENCE);
      if (!done) {
        throw claimed.compareAndSet(false, true)
            ? new BrokerUnavailableException(silence(), failure)
            : new OutcomeUnknownException(silence() + "; the outcome is unknown", failure);
      } else if (refusal instanceof BrokerException refused) {
        throw new AmqpException(String.valueOf(refused.getMessage()), refused);
      } else if (refusal instanceof AmqpException ours) {
        ours.fillInStackTrace();
        throw ours;
      } else if (refusal != null) {
        throw new OutcomeUnknownException("The broker failed: " + refusal, refusal);
      }
      return result;
    }

    /** An interrupt is kept for later: giving up early would leave the outcome unknown. */
    private void waitUpTo(Duration timeout) {
      long deadline = System.nanoTime() + timeout.toNanos();
      boolean interrupted = false;
      for (long left = timeout.toNanos(); !done && !stopped && left > 0; ) {
        LockSupport.parkNanos(this, Math.min(left, WATCH_NANOS));
        interrupted |= Thread.interrupted();
        left = deadline - System.nanoTime();
      }
      if (interrupted) {
        caller.interrupt();
      }
    }
  }
}
