package io.warren.broker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.RejectedExecutionHandlers;
import io.warren.broker.loop.Loop;
import io.warren.broker.net.Sockets;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * The one thread that runs the engine and carries the sockets. It is a bare event loop, because a
 * group of them would start Netty's global executor, whose thread outlives the broker.
 */
final class EngineThread implements Loop {
  /** Tasks that keep adding tasks must still let the sockets be read. */
  private static final long MILLIS_OF_TASKS_PER_TURN = 1;

  static {
    Sockets.initialiseNetty();
  }

  private final EventLoop loop;
  private final ExecutorService background;

  EngineThread(Threads threads) {
    background = Executors.newCachedThreadPool(threads.named("warren-disk"));
    loop =
        new SingleThreadIoEventLoop(
            null,
            threads.named("warren-engine"),
            NioIoHandler.newFactory(),
            Integer.MAX_VALUE,
            RejectedExecutionHandlers.reject(),
            MILLIS_OF_TASKS_PER_TURN);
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

  @Override
  public void execute(Runnable task) {
    loop.execute(task);
  }

  @Override
  public Timer schedule(long delayMillis, Runnable task) {
    Future<?> scheduled = loop.schedule(task, delayMillis, MILLISECONDS);
    return () -> scheduled.cancel(false);
  }

  @Override
  public long now() {
    return System.currentTimeMillis();
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public Executor background() {
    return background;
  }

  /** Lets the threads end once they have run what they were given. */
  void stop() {
    background.shutdown();
    loop.shutdownGracefully(0, 10, SECONDS);
  }
}
