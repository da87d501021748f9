package io.warren.broker.store.wal;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.disk.NumberedFiles;
import io.warren.broker.store.format.Frame;
import io.warren.broker.store.format.FrameWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Puts batches into log files and syncs them. A sync is several times cheaper when it need not grow
 * the file, so files are filled with zeros ahead of the writes, and used again.
 */
final class LogWriter implements Closeable {
  static final NumberedFiles FILES = new NumberedFiles("log-");

  static final String SPARE = "log-spare";
  static final int LARGEST_FRAME = 2 << 20;
  private static final int LARGEST_PAYLOAD = LARGEST_FRAME - Frame.HEADER;
  private static final long LEAST_GROWTH = 128 << 10;
  private static final long MOST_GROWTH = 2 << 20;

  private final Disk disk;
  private final long epoch;
  private final FrameWriter frames = new FrameWriter();
  private final LogMark mark;
  private @Nullable DiskFile file;
  private long generation;
  private long offset;
  private long allocated;

  LogWriter(Disk disk, long epoch) {
    this.disk = disk;
    this.epoch = epoch;
    this.mark = new LogMark(disk, epoch, frames);
  }

  /** Whether writing this batch takes one short write and one sync. */
  boolean isQuick(Batch batch) {
    long size = Frame.sizeOf(batch.records().size());
    return batch.generation() == generation && size <= 64 << 10 && offset + size <= allocated;
  }

  /** After a failure other than that of a sync, the same batch may be written again. */
  void write(Batch batch, boolean recycle) throws IOException {
    DiskFile target =
        file != null && batch.generation() == generation ? file : roll(batch.generation(), recycle);
    int size = batch.records().size();
    long end = offset;
    int from = 0;
    for (int left = Math.max(0, size - 1) / LARGEST_PAYLOAD; left >= 0; left--) {
      int length = Math.min(LARGEST_PAYLOAD, size - from);
      ByteBuffer payload = ByteBuffer.wrap(batch.records().array(), from, length);
      end = frames.write(target, end, epoch, batch.number(), left, payload);
      from += length;
    }
    if (end > allocated) {
      allocated = size > 0 && size < LEAST_GROWTH ? grow(target, end) : end;
    }
    target.sync();
    offset = end;
    mark.synced(batch.number(), size);
  }

  private long grow(DiskFile target, long end) {
    try {
      // The last of a disk's space is better left to the checkpoint that will free more.
      long affordable = disk.freeBytes() / 16 / Frame.PAGE * Frame.PAGE;
      long grown = end + Math.min(affordable, Math.max(LEAST_GROWTH, Math.min(end, MOST_GROWTH)));
      frames.zero(target, end, grown);
      return grown;
    } catch (IOException e) {
      return end; // On a full disk the batch itself may still have fitted.
    }
  }

  private DiskFile roll(long next, boolean recycle) throws IOException {
    closeFile();
    String name = FILES.name(next);
    DiskFile opened;
    if (recycle && disk.list().contains(SPARE)) {
      disk.rename(SPARE, name);
      opened = disk.open(name);
    } else {
      opened = disk.create(name);
    }
    file = opened;
    disk.sync();
    allocated = opened.size();
    offset = 0;
    generation = next;
    return opened;
  }

  /** Drops the files before a generation, keeping one for reuse if asked. */
  void retire(long before, boolean recycle) throws IOException {
    for (long old : FILES.list(disk)) {
      if (old < before) {
        disk.rename(FILES.name(old), SPARE);
      }
    }
    if (!recycle) {
      disk.delete(SPARE);
    }
  }

  @Override
  public void close() throws IOException {
    try (mark) {
      closeFile();
    }
  }

  private void closeFile() throws IOException {
    DiskFile closing = file;
    file = null;
    if (closing != null) {
      closing.close();
    }
  }
}
