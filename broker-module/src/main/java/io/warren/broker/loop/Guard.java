package io.warren.broker.loop;

import static io.warren.broker.error.ReplyCode.CONNECTION_FORCED;
import static io.warren.broker.error.ReplyCode.INTERNAL_ERROR;

import io.warren.broker.error.BrokerException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the engine's operations. One that ends in anything but a refusal may have done half its
 * work, so the engine is stopped before that half can reach the disk.
 */
public final class Guard {
  private static final long UNREAD = Long.MIN_VALUE;

  private final Loop loop;
  private final Runnable afterEach;
  private final Consumer<Throwable> onFailure;
  private long now = UNREAD;
  private boolean stopped;

  public Guard(Loop loop, Runnable afterEach, Consumer<Throwable> onFailure) {
    this.loop = loop;
    this.afterEach = afterEach;
    this.onFailure = onFailure;
  }

  /** The time, which stands still during an operation. */
  public long now() {
    if (now == UNREAD) {
      now = loop.now();
    }
    return now;
  }

  public <T extends @Nullable Object> T call(Supplier<T> operation) {
    if (stopped) {
      throw CONNECTION_FORCED.because("the broker has stopped");
    }
    now = UNREAD;
    try {
      return operation.get();
    } catch (BrokerException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      onFailure.accept(e);
      throw INTERNAL_ERROR.because("the broker has stopped: " + e);
    } finally {
      afterEach.run();
    }
  }

  public void run(Runnable operation) {
    call(
        () -> {
          operation.run();
          return true;
        });
  }

  /** For timers and clean-up, which have nobody to refuse and nothing to do after a stop. */
  public void runUnlessStopped(Runnable operation) {
    if (!stopped) {
      now = UNREAD;
      try {
        operation.run();
        afterEach.run();
      } catch (RuntimeException | Error e) {
        onFailure.accept(e);
      }
    }
  }

  public Alarm alarm(Runnable operation) {
    return new Alarm(loop, () -> runUnlessStopped(operation));
  }

  public Turn turn(Runnable operation) {
    return new Turn(loop, () -> runUnlessStopped(operation));
  }

  /** Refuses all further operations, and says whether this call was the first to. */
  public boolean stop() {
    boolean first = !stopped;
    stopped = true;
    return first;
  }
}
