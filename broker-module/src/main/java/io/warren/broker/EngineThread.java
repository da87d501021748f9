package io.warren.broker;

import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * The one thread that runs the engine and carries the sockets. It is a bare event loop, because a
 * group of them would start Netty's global executor, whose thread outlives the broker.
 */
final class EngineThread {
  private final CompletableFuture<Thread> thread = new CompletableFuture<>();
  private final EventLoop loop =
      new SingleThreadIoEventLoop(null, (ThreadFactory) this::newThread, NioIoHandler.newFactory());

  private Thread newThread(Runnable task) {
    Thread created = new FastThreadLocalThread(task, "warren-engine");
    created.setDaemon(true);
    // Inheriting the caller's class loader would pin the application that started the broker.
    created.setContextClassLoader(EngineThread.class.getClassLoader());
    thread.complete(created);
    return created;
  }

  EventLoop loop() {
    return loop;
  }

  /** Runs a task on the thread. Joining the result is not cut short by an interrupt. */
  <T> CompletableFuture<T> call(Callable<T> task) {
    CompletableFuture<T> result = new CompletableFuture<>();
    loop.execute(
        () -> {
          try {
            result.complete(task.call());
          } catch (Throwable e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }

  /** Returns once the thread has ended, even if the caller is interrupted. */
  void stop() {
    loop.shutdownGracefully(0, 10, TimeUnit.SECONDS);
    boolean interrupted = false;
    while (thread.join().isAlive()) {
      try {
        thread.join().join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
