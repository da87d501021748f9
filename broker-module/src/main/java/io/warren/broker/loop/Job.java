package io.warren.broker.loop;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Disk work on a background thread, whose outcome is reported once on the loop. */
public final class Job {
  /** What a job does. */
  public interface Work {
    void run() throws IOException;
  }

  private final Work work;
  private final Consumer<@Nullable Throwable> report;
  private final AtomicBoolean started = new AtomicBoolean();
  private final CompletableFuture<@Nullable Throwable> outcome = new CompletableFuture<>();
  private boolean reported;

  /** The report gets what the work threw, or null. */
  public Job(Work work, Consumer<@Nullable Throwable> report) {
    this.work = work;
    this.report = report;
  }

  public void startInBackground(Loop loop) {
    loop.background()
        .execute(
            () -> {
              run();
              loop.execute(this::finish);
            });
  }

  /** Does the work here if nobody has begun it, waits for it otherwise, and reports. */
  public void finish() {
    if (!reported) {
      reported = true;
      run();
      report.accept(outcome.join());
    }
  }

  /** Keeps the work from starting, or waits for its end. Nothing is reported. */
  public void abandon() {
    reported = true;
    if (started.getAndSet(true)) {
      outcome.join();
    } else {
      outcome.complete(null);
    }
  }

  private void run() {
    if (started.compareAndSet(false, true)) {
      try {
        work.run();
        outcome.complete(null);
      } catch (IOException | RuntimeException | Error e) {
        outcome.complete(e);
      }
    }
  }
}
