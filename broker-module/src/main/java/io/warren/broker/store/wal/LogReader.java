package io.warren.broker.store.wal;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.format.DamageException;
import io.warren.broker.store.format.Frame;
import io.warren.broker.store.format.RecordHandler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;

/**
 * Replays the log. A batch is written only after the one before it is synced, so a broken batch
 * with a later one behind it is damage, and any other is the torn tail of a crash.
 */
public final class LogReader {
  static final String MISSING_BATCH = "a synced batch is missing or altered";
  static final String MISSING_LOG = "the log that follows the checkpoint is missing";

  private final Disk disk;
  private final LogPosition start;
  private final RecordHandler handler;
  private long nextBatch;

  private LogReader(Disk disk, LogPosition start, RecordHandler handler) {
    this.disk = disk;
    this.start = start;
    this.handler = handler;
    this.nextBatch = start.batch();
  }

  /** Applies every whole batch from the position on. */
  public static void replay(Disk disk, LogPosition start, RecordHandler handler)
      throws IOException {
    new LogReader(disk, start, handler).replay();
  }

  /** A generation after that of the checkpoint and of every log file. */
  public static long unusedGeneration(Disk disk, LogPosition start) throws IOException {
    return LogWriter.FILES.list(disk).stream().reduce(start.generation(), Math::max) + 1;
  }

  /**
   * Whether the log holds more than the empty batch that is written before the first checkpoint.
   */
  public static boolean holdsRecords(Disk disk) throws IOException {
    for (long generation : LogWriter.FILES.list(disk)) {
      try (DiskFile file = disk.open(LogWriter.FILES.name(generation))) {
        if (generation > 1 || file.size() > Frame.PAGE) {
          return true;
        }
      }
    }
    return false;
  }

  private void replay() throws IOException {
    List<Long> generations =
        LogWriter.FILES.list(disk).stream().filter(each -> each >= start.generation()).toList();
    String stoppedIn = disk.pathOf(LogWriter.FILES.name(start.generation()));
    long stoppedAt = 0;
    for (long generation : generations) {
      try (DiskFile file = disk.open(LogWriter.FILES.name(generation))) {
        long end = replayFile(file);
        if (end > 0) {
          stoppedIn = file.path();
          stoppedAt = end;
        }
        if (hasLaterBatch(file, end)) {
          throw new DamageException(stoppedIn, stoppedAt, MISSING_BATCH);
        }
      }
    }
    if (nextBatch == start.batch()) {
      throw new DamageException(stoppedIn, 0, MISSING_LOG);
    }
    if (nextBatch <= LogMark.read(disk, start.epoch())) {
      throw new DamageException(stoppedIn, stoppedAt, MISSING_BATCH);
    }
  }

  /** Returns the offset after the last whole batch. */
  private long replayFile(DiskFile file) throws IOException {
    ByteArrayOutputStream parts = new ByteArrayOutputStream();
    long batchStart = 0;
    long offset = 0;
    while (true) {
      Frame frame = Frame.at(file, offset);
      if (frame == null || frame.owner() != start.epoch() || frame.number() != nextBatch) {
        return batchStart;
      }
      byte[] payload = frame.payload(file, offset);
      if (payload == null) {
        return batchStart;
      }
      if (frame.part() > 0 || offset > batchStart) {
        parts.writeBytes(payload);
      }
      if (frame.part() == 0) {
        if (offset > batchStart) {
          payload = parts.toByteArray();
          parts = new ByteArrayOutputStream();
        }
        handler.applyAll(payload, file.path(), batchStart);
        nextBatch++;
        batchStart = offset + frame.size();
      }
      offset += frame.size();
    }
  }

  private boolean hasLaterBatch(DiskFile file, long from) throws IOException {
    for (long offset = from, size = file.size(); offset < size; offset += Frame.PAGE) {
      Frame frame = Frame.at(file, offset);
      if (frame != null && frame.owner() == start.epoch() && frame.number() > nextBatch) {
        return true;
      }
    }
    return false;
  }
}
