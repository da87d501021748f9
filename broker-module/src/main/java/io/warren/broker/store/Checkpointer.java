package io.warren.broker.store;

import static java.util.Objects.requireNonNull;

import io.warren.broker.loop.Alarm;
import io.warren.broker.loop.Job;
import io.warren.broker.loop.Loop;
import io.warren.broker.store.checkpoint.CheckpointHeader;
import io.warren.broker.store.checkpoint.CheckpointWriter;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.format.FrameWriter;
import io.warren.broker.store.segment.SegmentFiles;
import io.warren.broker.store.segment.SegmentSnapshot;
import io.warren.broker.store.wal.WriteAheadLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to take a checkpoint, and takes it. The state is written out on the engine thread,
 * between two operations; a background thread then syncs the segments, installs the checkpoint, and
 * only then deletes what it replaces.
 */
final class Checkpointer {
  /** Bounds replay when records are small. */
  private static final long MOST_RECORDS = 2_000_000;

  /** Less than this is not worth a checkpoint just to get the space back. */
  private static final long WORTH_RECLAIMING = 1 << 20;

  private static final long QUIET_MILLIS = 2_000;

  private final Disk disk;
  private final Loop loop;
  private final FrameWriter frames;
  private final WriteAheadLog log;
  private final SegmentFiles segments;
  private final StoredState state;
  private final WriteAheadLog.Listener store;
  private final long interval;
  private final Alarm review;

  private boolean running;
  private @Nullable Job job;
  private long lastSize;
  private long bytesAtReview = -1;
  private boolean lastWasBusy;
  private boolean failed;
  private boolean tidyUp;
  private boolean quiet;
  private @Nullable Backup backup;

  Checkpointer(
      Disk disk,
      Loop loop,
      FrameWriter frames,
      WriteAheadLog log,
      SegmentFiles segments,
      StoredState state,
      WriteAheadLog.Listener store,
      long interval) {
    this.disk = disk;
    this.loop = loop;
    this.frames = frames;
    this.log = log;
    this.segments = segments;
    this.state = state;
    this.store = store;
    this.interval = interval;
    this.review = new Alarm(loop, this::review);
  }

  /** Whether the log has outrun checkpoints so far that publishers should wait. */
  boolean isBehind() {
    return log.bytesSinceRoll() > 4 * threshold();
  }

  boolean hasFailed() {
    return failed;
  }

  /** About the disk space that the next checkpoint and the ending of transactions will take. */
  long spaceNeeded() {
    // A transaction's messages go into a checkpoint, the log and a segment.
    return 2 * lastSize + 3 * state.uncommittedBytes();
  }

  /** The disk is full, and a checkpoint at once, which keeps no spare log, may free some of it. */
  void makeRoom() {
    failed = true;
    tidyUp = true;
    quiet = true;
  }

  /** Has the next checkpoint copied. */
  void backUp(Backup requested) {
    if (backup != null && !backup.isDone()) {
      requested.fail(new IOException("another backup is running"));
    } else {
      backup = requested;
      store.wake();
    }
  }

  void startIfDue() {
    if (running) {
      return;
    }
    boolean full =
        log.bytesSinceRoll() > threshold()
            || log.recordsSinceRoll() > MOST_RECORDS
            || (segments.obsoleteBytes() > 4 * threshold() && !isBackingUp());
    if (tidyUp || (!failed && (full || (backup != null && backup.isWaiting())))) {
      boolean busy = !(tidyUp && quiet);
      tidyUp = false;
      Job install = draft(busy, false);
      if (install != null) {
        log.whenDurable(() -> install.startInBackground(loop));
      }
    }
    if (!running && hasSpaceToReclaim()) {
      review.ringIn(QUIET_MILLIS);
    }
  }

  /** Takes a checkpoint on this thread, and says whether it could. */
  boolean takeNow(boolean clean) {
    if (!log.drain()) {
      return false;
    }
    if (job != null) {
      job.finish();
    }
    Job install = draft(false, clean);
    if (install == null || !log.drain()) {
      return false;
    }
    install.finish();
    return !failed && log.drain();
  }

  void close() {
    review.cancel();
    if (job != null) {
      job.abandon();
    }
    if (backup != null) {
      backup.abandon();
    }
  }

  /** A large state is not rewritten more often than the log that it saves is worth. */
  private long threshold() {
    return Math.max(interval, 2 * lastSize);
  }

  private boolean isBackingUp() {
    return backup != null && backup.isCopying();
  }

  private boolean hasSpaceToReclaim() {
    return failed
        || lastWasBusy
        || segments.hasObsolete()
        || log.bytesSinceRoll() > Math.max(WORTH_RECLAIMING, lastSize);
  }

  private void review() {
    quiet = log.bytesSinceRoll() == bytesAtReview;
    bytesAtReview = log.bytesSinceRoll();
    tidyUp =
        !running
            && hasSpaceToReclaim()
            && (quiet || failed || segments.obsoleteBytes() > Math.max(WORTH_RECLAIMING, lastSize));
    store.wake();
  }

  /** Writes the state and rolls the log. The job may run once the log is durable up to here. */
  private @Nullable Job draft(boolean busy, boolean clean) {
    SegmentSnapshot snapshot = segments.snapshot();
    try (CheckpointWriter out = new CheckpointWriter(disk, frames)) {
      state.checkpoint(out, snapshot);
      lastSize = out.finish();
    } catch (IOException e) {
      fail(e);
      return null;
    } catch (UncheckedIOException e) {
      fail(requireNonNull(e.getCause()));
      return null;
    }
    CheckpointHeader header = new CheckpointHeader(log.roll(busy), segments.nextId(), clean);
    Backup copy = backup != null && backup.isWaiting() ? backup : null;
    boolean mayDelete = !isBackingUp();
    running = true;
    lastWasBusy = busy;
    bytesAtReview = -1;
    job =
        new Job(
            () -> {
              snapshot.sync(disk);
              CheckpointWriter.install(disk, header);
              if (mayDelete) {
                snapshot.deleteObsolete(disk);
              }
            },
            failure -> {
              running = false;
              job = null;
              if (failure != null) {
                fail(failure);
                return;
              }
              failed = false;
              snapshot.installed(mayDelete);
              log.truncate(header.log());
              if (copy != null) {
                copy.start(disk, loop, header, snapshot.lengths());
              }
            });
    return job;
  }

  private void fail(Throwable cause) {
    failed = true;
    try {
      CheckpointWriter.discardDraft(disk);
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
    if (backup != null && backup.isWaiting()) {
      backup.fail(cause);
    }
    store.writeFailed(cause);
  }
}
