package io.warren.broker;

import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;

/** Makes all of one broker's threads, so that it can see them end. */
final class Threads {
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
