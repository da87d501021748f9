package io.warren.broker.store.wal;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.format.DamageException;
import io.warren.broker.store.format.FoundFrame;
import io.warren.broker.store.format.Frame;
import io.warren.broker.store.format.Loss;
import io.warren.broker.store.format.RecordHandler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Replays every whole batch that is left of a log, so that no transaction is half applied. */
public final class LogSalvage {
  private final Disk disk;
  private final Consumer<Loss> losses;
  private long epoch;
  private long nextBatch;
  private long highestBatch;
  private String stoppedIn = "";
  private long stoppedAt;

  public LogSalvage(Disk disk, Consumer<Loss> losses) {
    this.disk = disk;
    this.losses = losses;
  }

  public boolean hasOneFile() throws IOException {
    return LogWriter.FILES.list(disk).size() == 1;
  }

  /** Where to start when no checkpoint says. */
  public LogPosition earliestPosition() throws IOException {
    List<Long> generations = LogWriter.FILES.list(disk);
    for (long generation : generations) {
      try (DiskFile file = disk.open(LogWriter.FILES.name(generation))) {
        Frame first = Frame.at(file, 0);
        if (first != null) {
          return new LogPosition(first.owner(), generation, first.number());
        }
      }
    }
    return new LogPosition(0, generations.isEmpty() ? 1 : generations.get(0), 1);
  }

  public void replay(LogPosition start, RecordHandler handler) throws IOException {
    epoch = start.epoch();
    nextBatch = start.batch();
    highestBatch = LogMark.read(disk, epoch) + 1;
    stoppedIn = disk.pathOf(LogWriter.FILES.name(start.generation()));
    for (long generation : LogWriter.FILES.list(disk)) {
      if (generation >= start.generation()) {
        try (DiskFile file = disk.open(LogWriter.FILES.name(generation))) {
          replayFile(file, handler);
        }
      }
    }
    if (highestBatch > nextBatch) {
      skipTo(highestBatch);
    } else if (nextBatch == start.batch()) {
      losses.accept(
          new Loss(
              new DamageException(stoppedIn, 0, LogReader.MISSING_LOG),
              "Whatever was done after the checkpoint is lost."));
    }
  }

  private void replayFile(DiskFile file, RecordHandler handler) throws IOException {
    ByteArrayOutputStream parts = new ByteArrayOutputStream();
    long boundary = 0;
    long start = 0;
    long offset = 0;
    boolean whole = true;
    for (FoundFrame found; (found = FoundFrame.search(file, offset, this::isAhead)) != null; ) {
      if (found.offset() > offset || offset == boundary) {
        // Behind a gap as long as a full frame, this may be the rest of a batch that began in it.
        whole = found.offset() - offset < LogWriter.LARGEST_FRAME;
        start = found.offset();
        parts.reset();
      }
      parts.writeBytes(found.payload());
      offset = found.end();
      if (found.frame().part() == 0) {
        boundary = offset;
        if (whole) {
          skipTo(found.frame().number());
          handler.applyAll(parts.toByteArray(), file.path(), start);
          nextBatch++;
          stoppedIn = file.path();
          stoppedAt = offset;
        }
      }
    }
  }

  private boolean isAhead(Frame frame) {
    boolean ahead = frame.owner() == epoch && frame.number() >= nextBatch;
    if (ahead) {
      highestBatch = Math.max(highestBatch, frame.number());
    }
    return ahead;
  }

  private void skipTo(long batch) {
    if (batch > nextBatch) {
      losses.accept(
          new Loss(
              new DamageException(stoppedIn, stoppedAt, LogReader.MISSING_BATCH),
              ("Batches lost: %d. What they published or declared is gone, and what they"
                      + " acknowledged or deleted is back.")
                  .formatted(batch - nextBatch)));
      nextBatch = batch;
    }
  }
}
