package io.warren.broker.store;

import io.warren.broker.loop.Job;
import io.warren.broker.loop.Loop;
import io.warren.broker.store.checkpoint.CheckpointHeader;
import io.warren.broker.store.checkpoint.CheckpointReader;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.wal.WriteAheadLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Copies one checkpoint and its segments into a directory that a broker can then open. */
final class Backup {
  private static final String UNFINISHED = "checkpoint-unfinished";

  private final Disk target;
  private final CompletableFuture<Long> bytesCopied = new CompletableFuture<>();
  private @Nullable Job job;
  private long copied;

  Backup(Disk target) {
    this.target = target;
  }

  CompletableFuture<Long> result() {
    return bytesCopied;
  }

  boolean isDone() {
    return bytesCopied.isDone();
  }

  boolean isWaiting() {
    return job == null && !isDone();
  }

  boolean isCopying() {
    return job != null && !isDone();
  }

  void fail(Throwable cause) {
    bytesCopied.completeExceptionally(cause);
  }

  void abandon() {
    fail(new IOException("the broker stopped before the backup was complete"));
    if (job != null) {
      job.abandon();
    }
  }

  void start(Disk source, Loop loop, CheckpointHeader header, Map<String, Long> segments) {
    DiskFile checkpoint;
    try {
      checkpoint = source.open(CheckpointReader.NAME); // Now, before the next one replaces it.
    } catch (IOException e) {
      fail(e);
      return;
    }
    job =
        new Job(
            () -> {
              try (checkpoint) {
                copy(checkpoint, UNFINISHED, checkpoint.size());
              }
              for (Map.Entry<String, Long> segment : segments.entrySet()) {
                try (DiskFile file = source.open(segment.getKey())) {
                  copy(file, segment.getKey(), segment.getValue());
                }
              }
              WriteAheadLog.writeEmpty(target, header.log());
              target.rename(UNFINISHED, CheckpointReader.NAME);
              target.sync();
            },
            failure -> {
              if (failure == null) {
                bytesCopied.complete(copied);
              } else {
                fail(failure);
              }
            });
    job.startInBackground(loop);
  }

  private void copy(DiskFile from, String name, long length) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(256 << 10);
    try (DiskFile to = target.create(name)) {
      for (long offset = 0; offset < length; offset += buffer.capacity()) {
        buffer.clear().limit((int) Math.min(buffer.capacity(), length - offset));
        if (isDone() || !from.read(offset, buffer)) {
          throw new IOException("cannot read " + from.path() + " to its end");
        }
        to.write(offset, buffer.flip());
      }
      to.sync();
    }
    copied += length;
  }
}
