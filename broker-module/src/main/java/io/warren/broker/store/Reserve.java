package io.warren.broker.store;

import io.warren.broker.loop.Alarm;
import io.warren.broker.loop.Loop;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A file that only takes up space. Freeing the disk needs a checkpoint, and a checkpoint needs
 * disk; when another program has taken the last byte, deleting this file breaks that circle.
 */
final class Reserve {
  static final String NAME = "reserve";

  private static final int PIECE = 256 << 10;

  private static final long LEAST_ELBOW_ROOM = 16 << 10;
  private static final long SHRINK_AFTER_MILLIS = 10_000;
  private static final long RETRY_MILLIS = 1_000;

  private final Disk disk;
  private final Loop loop;
  private final Alarm shrink;

  /** For what publishers add before the first write fails: once in the log, once in a segment. */
  private final long margin;

  private long size;
  private long recentPeak;
  private long latest;
  private long refusedAt;

  Reserve(Disk disk, Loop loop, long backlogLimit) {
    this.disk = disk;
    this.loop = loop;
    this.shrink = new Alarm(loop, this::shrink);
    this.margin = 2 * backlogLimit + (64 << 10);
  }

  /** Follows what the store would need, and says whether the disk has room for that. */
  boolean keep(long needed) throws IOException {
    latest = needed + margin;
    recentPeak = Math.max(recentPeak, latest);
    if (size > 2 * latest) {
      shrink.ringIn(SHRINK_AFTER_MILLIS);
    }
    // Half the margin has to go before it grows, so that it does so seldom.
    return size >= latest - margin / 2 || grow(needed);
  }

  /** Says whether that freed anything. */
  boolean giveUp() {
    return size > 0 && cutTo(0);
  }

  void close() {
    shrink.cancel();
  }

  private boolean grow(long needed) throws IOException {
    if (Math.abs(loop.now() - refusedAt) < RETRY_MILLIS) {
      return false;
    }
    long free = disk.freeBytes();
    // Some is left for the log to go on in; little, when the other program could take what matters.
    long elbowRoom = Math.max(LEAST_ELBOW_ROOM, Math.min(margin, size + free - needed) / 4);
    long affordable = free - elbowRoom;
    long missing = needed + margin - size;
    long end = size + Math.min(missing, affordable);
    if (end > size) {
      try (DiskFile file = size == 0 ? disk.create(NAME) : disk.open(NAME)) {
        fill(file, end);
      } catch (IOException e) {
        // A quota does not show in the free space.
        refusedAt = loop.now();
        cutTo(Math.max(0, size - elbowRoom));
        return false;
      }
    }
    return missing <= Math.max(0, affordable);
  }

  /** With noise, because a file system that compresses would store zeros for nothing. */
  private void fill(DiskFile file, long end) throws IOException {
    byte[] noise = new byte[(int) Math.min(PIECE, end - size)];
    ThreadLocalRandom.current().nextBytes(noise);
    while (size < end) {
      int length = (int) Math.min(noise.length, end - size);
      file.write(size, ByteBuffer.wrap(noise, 0, length));
      size += length;
    }
  }

  private void shrink() {
    if (size > 2 * recentPeak) {
      cutTo(recentPeak);
    }
    recentPeak = latest;
    if (size > 2 * latest) {
      shrink.ringIn(SHRINK_AFTER_MILLIS);
    }
  }

  private boolean cutTo(long length) {
    try {
      if (length == 0) {
        disk.delete(NAME);
      } else {
        try (DiskFile file = disk.open(NAME)) {
          file.truncate(length);
        }
      }
    } catch (IOException e) {
      // Somebody may have deleted it to make room. It is made anew.
      size = 0;
      return false;
    }
    size = length;
    return true;
  }
}
