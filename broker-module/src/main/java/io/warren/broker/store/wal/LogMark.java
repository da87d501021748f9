package io.warren.broker.store.wal;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.format.Frame;
import io.warren.broker.store.format.FrameWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A second witness of how far the log was synced, without which a log that has lost its end would
 * pass for a torn one. It is never synced itself: it may be old or absent, but is never ahead.
 */
final class LogMark implements Closeable {
  private static final String NAME = "log-mark";
  private static final int MOST_BATCHES_BEHIND = 64;
  private static final long MOST_BYTES_BEHIND = 256 << 10;

  private final Disk disk;
  private final long epoch;
  private final FrameWriter frames;
  private @Nullable DiskFile file;
  private long marked;
  private long bytesBehind;

  LogMark(Disk disk, long epoch, FrameWriter frames) {
    this.disk = disk;
    this.epoch = epoch;
    this.frames = frames;
  }

  /** A batch that is known to have been synced, or 0. */
  static long read(Disk disk, long epoch) {
    try (DiskFile file = disk.open(NAME)) {
      Frame frame = Frame.at(file, 0);
      return frame != null && frame.owner() == epoch ? frame.number() : 0;
    } catch (IOException e) {
      return 0;
    }
  }

  /** An empty batch shows that the log has gone quiet, and is itself not worth vouching for. */
  void synced(long batch, int size) {
    bytesBehind += size;
    if (size == 0 && bytesBehind > 0) {
      write(batch - 1);
    } else if (size > 0
        && (batch - marked >= MOST_BATCHES_BEHIND || bytesBehind >= MOST_BYTES_BEHIND)) {
      write(batch);
    }
  }

  private void write(long batch) {
    marked = batch;
    bytesBehind = 0;
    try {
      if (file == null) {
        file = disk.create(NAME);
      }
      frames.write(file, 0, epoch, batch, 0, ByteBuffer.allocate(0));
    } catch (IOException e) {
      // The batch is safe all the same.
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
