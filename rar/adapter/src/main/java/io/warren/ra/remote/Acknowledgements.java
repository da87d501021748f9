package io.warren.ra.remote;

import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Gathers one channel's acknowledgements while they come in quick succession, because a frame for
 * each costs both ends more than a quick bean does. One frame covers all tags up to the first that
 * is still open. Those beyond it wait for the gap to close, until they fill half of the prefetch.
 */
final class Acknowledgements {
  /** A pause this long ends the gathering. */
  private static final Duration PAUSE = Duration.ofMillis(2);

  private static final int WORTH_A_FRAME = 64;

  /** Writes one basic.ack. */
  interface Writer {
    void write(long tag, boolean multiple);
  }

  private final Writer writer;
  private final Background background;

  /** Keeps writes in order, without holding up the thread that reads deliveries. */
  private final Object writing = new Object();

  /** The deliveries that no acknowledgement may cover. */
  private final NavigableSet<Long> open = new TreeSet<>();

  private final NavigableSet<Long> due = new TreeSet<>();
  private long latest;
  private long added;
  private Deadline quiet = Deadline.after(Duration.ZERO);
  private boolean timerSet;

  Acknowledgements(Writer writer, Background background) {
    this.writer = writer;
    this.background = background;
  }

  /** Lower tags count too: the caller of a basic.get may not have reported its own yet. */
  synchronized void delivered(long tag) {
    while (latest < tag) {
      open.add(++latest);
    }
  }

  /** Its nack or reject has been written. */
  synchronized void refused(long tag) {
    open.remove(tag);
  }

  void add(long tag) {
    boolean urgent;
    boolean worthwhile;
    synchronized (this) {
      open.remove(tag);
      due.add(tag);
      urgent = quiet.hasPassed() || due.size() > open.size();
      worthwhile = ++added % WORTH_A_FRAME == 0;
      quiet = Deadline.after(PAUSE);
      if (!urgent && !timerSet) {
        awaitPause();
      }
    }
    if (urgent || worthwhile) {
      write(urgent);
    }
  }

  private synchronized void awaitPause() {
    timerSet = !quiet.hasPassed();
    if (timerSet) {
      background.after(PAUSE, this::awaitPause);
    } else if (!due.isEmpty()) {
      background.run(this::flush);
    }
  }

  void flush() {
    write(true);
  }

  private void write(boolean beyondGap) {
    synchronized (writing) {
      long covered;
      List<Long> single = List.of();
      synchronized (this) {
        SortedSet<Long> beforeGap = open.isEmpty() ? due : due.headSet(open.first());
        covered = beforeGap.isEmpty() ? 0 : beforeGap.last();
        beforeGap.clear();
        if (beyondGap) {
          single = List.copyOf(due);
          due.clear();
        }
      }
      if (covered > 0) {
        writer.write(covered, true);
      }
      single.forEach(tag -> writer.write(tag, false));
    }
  }
}
