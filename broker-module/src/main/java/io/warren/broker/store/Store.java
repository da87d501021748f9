package io.warren.broker.store;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.warren.broker.loop.Alarm;
import io.warren.broker.loop.Loop;
import io.warren.broker.loop.Turn;
import io.warren.broker.session.Pressure;
import io.warren.broker.store.checkpoint.CheckpointHeader;
import io.warren.broker.store.checkpoint.CheckpointWriter;
import io.warren.broker.store.deadline.Deadline;
import io.warren.broker.store.deadline.DeadlineIndex;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.OpenFiles;
import io.warren.broker.store.format.FrameWriter;
import io.warren.broker.store.format.RecordWriter;
import io.warren.broker.store.segment.Lane;
import io.warren.broker.store.segment.MessageCache;
import io.warren.broker.store.segment.SegmentFiles;
import io.warren.broker.store.wal.LogReader;
import io.warren.broker.store.wal.WriteAheadLog;
import java.io.IOException;
import java.io.SyncFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One data directory in use. A write that fails, as on a full disk, blocks publishers and is tried
 * again; a sync that fails stops the store for good.
 */
public final class Store {
  private static final System.Logger LOG = System.getLogger(Store.class.getName());
  private static final long DISK_CHECK_MILLIS = 200;
  private static final long DISK_CHECK_BYTES = 4 << 20;

  private final Disk disk;
  private final Loop loop;
  private final StoreOptions options;
  private final History history;
  private final Consumer<Throwable> onFailure;
  private final OpenFiles files;
  private final FrameWriter frames = new FrameWriter();
  private final @Nullable CheckpointHeader found;
  private final SegmentFiles segments;
  private final MessageCache cache;
  private final WriteAheadLog log;
  private final Reserve reserve;
  private final Turn turn;
  private final Alarm diskWatch;
  private final List<Runnable> pressureWatchers = new ArrayList<>();
  private final WriteAheadLog.Listener listener =
      new WriteAheadLog.Listener() {
        @Override
        public void wake() {
          turn.request();
        }

        @Override
        public void writeFailed(Throwable cause) {
          Store.this.writeFailed(cause);
        }
      };

  private @Nullable Checkpointer checkpointer;
  private @Nullable Throwable lastWriteFailure;
  private Pressure pressure = Pressure.NONE;
  private long freeBytes;
  private long diskCheckedAt;
  private long logBytesAtDiskCheck;
  private boolean closed;

  /** Checks the format, and changes nothing yet. The callback is told if the store has to stop. */
  public Store(
      Disk disk, Loop loop, StoreOptions options, History history, Consumer<Throwable> onFailure)
      throws IOException {
    this.disk = disk;
    this.loop = loop;
    this.options = options;
    this.onFailure = onFailure;
    this.history = history;
    this.found = history.header();
    this.files = new OpenFiles(disk);
    this.reserve = new Reserve(disk, loop, options.backlogLimit());
    this.turn = new Turn(loop, this::endTurn);
    this.diskWatch = new Alarm(loop, this::watchDisk);
    this.segments = new SegmentFiles(disk, files, frames, found == null ? 1 : found.nextSegment());
    this.cache = new MessageCache(options.cacheLimit(), this::writeFailed);
    this.log =
        new WriteAheadLog(
            disk,
            loop,
            found == null ? 1 : LogReader.unusedGeneration(disk, found.log()),
            listener);
  }

  /** Rebuilds the state, then takes a checkpoint, so that an old log file is never added to. */
  public void recover(StoredState state) throws IOException {
    disk.sync(); // A killed process may have left a checkpoint that is visible but not yet durable.
    // Whatever can go goes first, so that there is room to recover on a full disk.
    disk.delete(Reserve.NAME);
    WriteAheadLog.deleteSpare(disk);
    CheckpointWriter.discardDraft(disk);
    DeadlineIndex.deleteFiles(disk);
    segments.deleteNewerThanCheckpoint();
    if (found != null) {
      history.replay(found, state, segments);
    }
    segments.deleteUnclaimed();
    state.recovered(found == null || found.clean());
    checkpointer =
        new Checkpointer(
            disk, loop, frames, log, segments, state, listener, options.checkpointAfter());
    if (!checkpointer.takeNow(false)) {
      throw writeFailure();
    }
    checkDisk();
    endTurn();
  }

  public Lane newLane(long id) {
    return new Lane(id, segments, cache);
  }

  /** The store's one index of deadlines. The predicate says whether a message may still exist. */
  public DeadlineIndex deadlineIndex(Predicate<Deadline> current) {
    return new DeadlineIndex(files, frames, current);
  }

  /** Where to write one more record. All that one operation writes is replayed, or none of it. */
  public RecordWriter append() {
    return log.append();
  }

  /** An operation has ended, which may have given the store work. */
  public void operationEnded() {
    turn.request();
    if (log.backlog() > options.backlogLimit() && pressure == Pressure.NONE) {
      pressure = Pressure.LOG_BUSY;
    }
  }

  /** The place in the log of the latest record. */
  public long position() {
    return log.position();
  }

  public boolean isDurable(long position) {
    return log.isDurable(position);
  }

  public void whenDurable(Runnable callback) {
    if (!closed) {
      log.whenDurable(callback);
    }
  }

  public Pressure pressure() {
    return pressure;
  }

  /** Whether so much waits for the disk that background work should add no more. */
  public boolean isLogFull() {
    return log.backlog() > options.backlogLimit();
  }

  /** Whether the disk has taken nothing for so long that even acks would exhaust memory. */
  public boolean isLogOverflowing() {
    return log.heldUp() > 2 * options.backlogLimit();
  }

  public void whenPressureChanges(Runnable callback) {
    pressureWatchers.add(callback);
  }

  /** The bytes of messages and records in memory. */
  public long memoryUsed() {
    return cache.used() + log.backlog();
  }

  /** Copies the state as of the next checkpoint to an empty disk, and gives the bytes copied. */
  public CompletionStage<Long> backUp(Disk target) {
    Backup backup = new Backup(target);
    if (checkpointer == null || closed) {
      backup.abandon();
    } else {
      checkpointer.backUp(backup);
    }
    return backup.result();
  }

  /** Takes a last checkpoint and closes. */
  public void close() throws IOException {
    try {
      if (!closed && checkpointer != null) {
        // A first failure gives up the reserve, and the next start may need it again.
        if (!checkpointer.takeNow(true) && (closed || !checkpointer.takeNow(true))) {
          throw writeFailure();
        }
        reserve.keep(spaceNeeded(checkpointer));
      }
    } finally {
      abandon();
    }
  }

  /** Closes without writing, as a crash would. */
  public void abandon() throws IOException {
    if (!closed) {
      closed = true;
      diskWatch.cancel();
      reserve.close();
      try (disk;
          files;
          log) {
        if (checkpointer != null) {
          checkpointer.close();
        }
      }
    }
  }

  private void endTurn() {
    if (closed || checkpointer == null) {
      return;
    }
    try {
      checkpointer.startIfDue();
      log.flush();
      if (!closed) {
        updatePressure(checkpointer);
      }
    } catch (IOException | RuntimeException | Error e) {
      onFailure.accept(e);
    }
  }

  private void updatePressure(Checkpointer checkpoints) throws IOException {
    if (Math.abs(loop.now() - diskCheckedAt) >= DISK_CHECK_MILLIS
        || Math.abs(log.bytesSinceRoll() - logBytesAtDiskCheck) >= DISK_CHECK_BYTES) {
      checkDisk();
    }
    boolean failing = log.isStalled() || cache.isStalled() || checkpoints.hasFailed();
    Pressure next = Pressure.NONE;
    if (failing || !reserve.keep(spaceNeeded(checkpoints)) || freeBytes < options.diskFreeLimit()) {
      next = Pressure.LOW_DISK;
      diskWatch.ringIn(DISK_CHECK_MILLIS);
    } else if (isLogFull() || checkpoints.isBehind()) {
      next = Pressure.LOG_BUSY;
    }
    if (next != pressure) {
      report(next, failing);
      pressure = next;
      List<Runnable> watchers = List.copyOf(pressureWatchers);
      pressureWatchers.clear();
      watchers.forEach(Runnable::run);
    }
  }

  private long spaceNeeded(Checkpointer checkpoints) {
    return memoryUsed() + checkpoints.spaceNeeded();
  }

  private void report(Pressure next, boolean failing) {
    if (next == Pressure.LOW_DISK) {
      String cause =
          failing
              ? writeFailure().getMessage()
              : freeBytes < options.diskFreeLimit()
                  ? "%s has %d bytes free, below the limit of %d"
                      .formatted(disk.pathOf(""), freeBytes, options.diskFreeLimit())
                  : disk.pathOf("") + " has no more room than the next checkpoint needs";
      LOG.log(WARNING, "Publishers are blocked: " + cause);
    } else if (pressure == Pressure.LOW_DISK) {
      LOG.log(INFO, "The disk has room again, and publishers go on");
    }
  }

  private void checkDisk() throws IOException {
    freeBytes = disk.freeBytes();
    diskCheckedAt = loop.now();
    logBytesAtDiskCheck = log.bytesSinceRoll();
  }

  private void watchDisk() {
    cache.retry();
    turn.request();
  }

  private void writeFailed(Throwable cause) {
    lastWriteFailure = cause;
    if (cause instanceof IOException && !(cause instanceof SyncFailedException)) {
      if (checkpointer != null && reserve.giveUp()) {
        checkpointer.makeRoom();
        log.retryNow();
        diskWatch.ringBy(loop.now());
      }
      turn.request();
    } else {
      onFailure.accept(cause);
    }
  }

  private IOException writeFailure() {
    return lastWriteFailure instanceof IOException cause
        ? cause
        : new IOException("cannot write to " + disk.pathOf(""), lastWriteFailure);
  }
}
