package io.warren.broker.store.deadline;

import io.warren.broker.loop.Alarm;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.OpenFiles;
import io.warren.broker.store.format.FrameWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Predicate;

/**
 * Any number of deadlines in bounded memory: a heap that is written out as a sorted run when it is
 * full. Nothing is synced, because recovery rebuilds it. A deadline is never cancelled; those of
 * messages that have gone are weeded out as more arrive.
 */
public final class DeadlineIndex {
  private static final int HEAP_LIMIT = 1 << 15;

  private final OpenFiles files;
  private final FrameWriter frames;
  private final Predicate<Deadline> current;
  private final Queue<Deadline> heap = new PriorityQueue<>();
  private final Queue<Run> runsByFront = new PriorityQueue<>(Comparator.comparing(Run::peek));
  private final Deque<Run> runsToWeed = new ArrayDeque<>();
  private int spillAt = HEAP_LIMIT;
  private long nextRun;

  /** The predicate says whether a deadline's message may still be there. */
  public DeadlineIndex(OpenFiles files, FrameWriter frames, Predicate<Deadline> current) {
    this.files = files;
    this.frames = frames;
    this.current = current;
  }

  public static void deleteFiles(Disk disk) throws IOException {
    for (long id : Run.FILES.list(disk)) {
      disk.delete(Run.FILES.name(id));
    }
  }

  public void add(Deadline deadline) {
    heap.add(deadline);
    if (heap.size() >= spillAt) {
      heap.removeIf(current.negate());
      if (heap.size() >= HEAP_LIMIT / 2) {
        spill();
      }
      weedOneRun();
      weedOneRun();
      spillAt = Math.max(HEAP_LIMIT, heap.size() + HEAP_LIMIT / 2);
    }
  }

  /** The earliest time, or {@link Alarm#NEVER}. */
  public long nextTime() {
    if (runIsNext()) {
      return runsByFront.element().peek().time();
    }
    return heap.isEmpty() ? Alarm.NEVER : heap.element().time();
  }

  public Deadline removeNext() {
    if (!runIsNext()) {
      return heap.remove();
    }
    Run run = runsByFront.remove();
    Deadline next = poll(run);
    if (run.isEmpty()) {
      runsToWeed.remove(run);
    } else {
      runsByFront.add(run);
    }
    return next;
  }

  private boolean runIsNext() {
    return !runsByFront.isEmpty()
        && (heap.isEmpty() || runsByFront.element().peek().compareTo(heap.element()) < 0);
  }

  private void spill() {
    List<Deadline> sorted = heap.stream().sorted().toList();
    try {
      Run run = new Run(files, frames, nextRun, sorted);
      nextRun++;
      runsByFront.add(run);
      runsToWeed.add(run);
      heap.clear();
    } catch (IOException e) {
      // They stay in memory. A full disk stops publishers, so few more will come.
    }
  }

  private void weedOneRun() {
    Run run = runsToWeed.poll();
    if (run == null) {
      return;
    }
    if (!run.isMostlyStale(current)) {
      runsToWeed.add(run);
      return;
    }
    runsByFront.remove(run);
    while (!run.isEmpty()) {
      Deadline deadline = poll(run);
      if (current.test(deadline)) {
        heap.add(deadline);
      }
    }
  }

  private static Deadline poll(Run run) {
    try {
      return run.poll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
