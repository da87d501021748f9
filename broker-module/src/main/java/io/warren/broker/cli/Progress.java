package io.warren.broker.cli;

import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;

/** Says on standard error how long work is going. Work that ends within a second stays silent. */
final class Progress implements AutoCloseable {
  static final long UNKNOWN = -1;

  private static final long QUIET_MILLIS = 1000;
  private static final long TERMINAL_MILLIS = 250;
  private static final long LOG_MILLIS = 5000;

  private final Timer timer = new Timer("warren-progress", true);
  private final boolean overwrites = Terminal.isInteractive();
  private final long started = System.nanoTime();
  private final String activity;
  private final long total;
  private long done;
  private int shownLength;
  private boolean closed;

  Progress(String activity, long total) {
    this.activity = activity;
    this.total = total;
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            show();
          }
        },
        QUIET_MILLIS,
        overwrites ? TERMINAL_MILLIS : LOG_MILLIS);
  }

  synchronized void reach(long count) {
    done = count;
  }

  private synchronized void show() {
    if (closed) {
      return;
    }
    String time = Terminal.duration(TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started));
    String amount =
        total > 0
            ? " %s of %s".formatted(Terminal.count(done), Terminal.count(total))
            : done > 0 ? " " + Terminal.count(done) : "";
    String line = activity + amount + " (" + time + ")";
    if (overwrites) {
      overwrite(line);
    } else {
      Terminal.remark(line);
    }
  }

  private void overwrite(String line) {
    System.err.print("\r" + " ".repeat(shownLength) + "\r" + line);
    System.err.flush();
    shownLength = line.length();
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    if (shownLength > 0) {
      overwrite("");
    }
  }
}
