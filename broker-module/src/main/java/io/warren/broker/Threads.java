package io.warren.broker;

import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes all of one broker's threads, so that it can see them end. */
final class Threads {
  private static final int MAX_WAITING_TASKS = 1024;

  private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();

  ThreadFactory named(String name) {
    return task -> {
      Thread thread = new FastThreadLocalThread(task, name);
      thread.setDaemon(true);
      // Inheriting the caller's class loader would pin the application that started the broker.
      thread.setContextClassLoader(Threads.class.getClassLoader());
      threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
      threads.add(thread);
      return thread;
    };
  }

  /** Threads that exist only while there is work. It rejects tasks when too many are waiting. */
  ExecutorService pool(String name, int size) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            size,
            size,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING_TASKS),
            named(name));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  boolean includeCurrent() {
    return threads.contains(Thread.currentThread());
  }

  /** Returns once they have all ended, even if the caller is interrupted. */
  void awaitEnd() {
    boolean interrupted = false;
    for (Thread thread = threads.poll(); thread != null; thread = threads.poll()) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
