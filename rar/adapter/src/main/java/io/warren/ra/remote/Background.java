package io.warren.ra.remote;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.warren.api.AmqpException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor.DiscardPolicy;

/** Every thread of the remote links, the client library's included, so that all can be ended. */
final class Background implements ThreadFactory {
  private static final System.Logger LOG = System.getLogger(Background.class.getName());
  private static final Duration AGAIN = Duration.ofSeconds(1);
  private static final Duration FAREWELL = Duration.ofSeconds(5);

  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, this, new DiscardPolicy());
  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 10, SECONDS, new SynchronousQueue<>(), this, new DiscardPolicy());

  Background() {
    timer.setRemoveOnCancelPolicy(true);
  }

  @Override
  public Thread newThread(Runnable task) {
    Thread thread = new Thread(null, task, "warren-remote", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Background.class.getClassLoader());
    threads.removeIf(each -> each.getState() == Thread.State.TERMINATED);
    threads.add(thread);
    return thread;
  }

  /** Runs a task that may block. */
  void run(Runnable task) {
    workers.execute(task);
  }

  /** Runs a task that does not block. */
  Future<?> after(Duration delay, Runnable task) {
    return timer.schedule(task, delay.toNanos(), NANOSECONDS);
  }

  /** Runs a task that may block after a pause, and so on until it stops failing. */
  void keepTrying(Runnable task) {
    Runnable attempt =
        () -> {
          try {
            task.run();
          } catch (AmqpException e) {
            LOG.log(Level.DEBUG, "Trying again in a moment", e);
            keepTrying(task);
          }
        };
    after(AGAIN, () -> run(attempt));
  }

  /** Lets running tasks finish, then has the rest cut short, and waits for every thread. */
  void close(Runnable cutShort) {
    workers.shutdown();
    Deadline deadline = Deadline.after(FAREWELL);
    deadline.await(nanos -> workers.awaitTermination(nanos, NANOSECONDS));
    cutShort.run();
    timer.shutdownNow();
    Deadline last = Deadline.after(FAREWELL);
    for (int round = 0; round < 2; round++) { // A connection starts one more thread as it ends.
      for (Thread thread : Set.copyOf(threads)) {
        last.await(
            nanos -> {
              NANOSECONDS.timedJoin(thread, nanos);
              return !thread.isAlive();
            });
      }
    }
  }
}
