package io.warren.broker.store.wal;

import io.warren.broker.loop.Alarm;
import io.warren.broker.loop.Job;
import io.warren.broker.loop.Loop;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.format.Frame;
import io.warren.broker.store.format.RecordWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Gathers records into batches and has them synced, one at a time: what arrives during one sync is
 * the next batch. A batch ends only between the engine's operations, which makes each atomic.
 */
public final class WriteAheadLog implements Closeable {
  /** What the log tells its store. */
  public interface Listener {
    /** There may be something for {@link #flush} to do. */
    void wake();

    /** A write or sync failed. Unless the listener closes the log, the write is tried again. */
    void writeFailed(Throwable cause);
  }

  /** How long records that nobody waits for, such as acks, may stay in memory. */
  private static final long LINGER_MILLIS = 10;

  private static final int LINGER_BYTES = 512 << 10;
  private static final long RETRY_MILLIS = 200;

  /**
   * Up to here, waking another thread and being woken by it would cost about as much as waiting.
   */
  private static final long QUICK_SYNC_NANOS = 250_000;

  private record Waiter(long batch, Runnable callback) {}

  private final Loop loop;
  private final Listener listener;
  private final long epoch = ThreadLocalRandom.current().nextLong();
  private final LogWriter writer;
  private final Deque<Batch> sealed = new ArrayDeque<>();
  private final Deque<Waiter> waiters = new ArrayDeque<>();
  private final Alarm linger;
  private final Alarm retry;

  private RecordWriter pending = new RecordWriter();
  private @Nullable RecordWriter spare;
  private long generation;
  private long pendingBatch = 1;
  private long durableBatch;
  private long sealedBytes;
  private long generationBytes;
  private long generationRecords;
  private long lingeringBatch;
  private boolean due;
  private boolean lastBatchHadRecords;
  private boolean recycle;
  private long retireBefore;
  private @Nullable Job job;
  private boolean stalled;
  private boolean backingOff;
  private boolean closed;
  private long typicalSyncNanos;

  /** The first {@link #roll} starts the given generation. */
  public WriteAheadLog(Disk disk, Loop loop, long firstGeneration, Listener listener) {
    this.loop = loop;
    this.listener = listener;
    this.writer = new LogWriter(disk, epoch);
    this.generation = firstGeneration - 1;
    this.linger = new Alarm(loop, this::lingered);
    this.retry = new Alarm(loop, this::retryNow);
  }

  /** Gives a copy of a checkpoint the log that it needs in order to be opened. */
  public static void writeEmpty(Disk disk, LogPosition start) throws IOException {
    try (LogWriter writer = new LogWriter(disk, start.epoch())) {
      writer.write(new Batch(start.generation(), start.batch(), new RecordWriter()), false);
    }
  }

  /** Deletes the file that an earlier run kept for reuse. */
  public static void deleteSpare(Disk disk) throws IOException {
    disk.delete(LogWriter.SPARE);
  }

  /** Where to write one more record. */
  public RecordWriter append() {
    generationRecords++;
    return pending;
  }

  /** The batch that holds the latest record. */
  public long position() {
    return pending.size() > 0 ? pendingBatch : pendingBatch - 1;
  }

  public boolean isDurable(long position) {
    return position <= durableBatch;
  }

  public void whenDurable(Runnable callback) {
    if (waiters.isEmpty() && isDurable(position())) {
      callback.run();
    } else {
      waiters.add(new Waiter(position(), callback));
      due |= pending.size() > 0;
      listener.wake();
    }
  }

  /** The bytes that wait in memory. */
  public long backlog() {
    return pending.size() + sealedBytes;
  }

  public boolean isStalled() {
    return stalled;
  }

  /** The bytes that have gathered behind a batch that cannot be written. */
  public long heldUp() {
    return stalled ? pending.size() : 0;
  }

  /** Tries a failed write again without waiting. */
  public void retryNow() {
    retry.cancel();
    backingOff = false;
    listener.wake();
  }

  public long bytesSinceRoll() {
    return generationBytes;
  }

  public long recordsSinceRoll() {
    return generationRecords;
  }

  /**
   * Starts a new file with an empty batch, so that a checkpoint's log is never absent.
   *
   * @param recycle whether the broker is busy enough to be worth a large file
   */
  public LogPosition roll(boolean recycle) {
    if (pending.size() > 0) {
      seal();
    }
    this.recycle = recycle;
    LogPosition start = new LogPosition(epoch, ++generation, pendingBatch);
    seal();
    generationBytes = 0;
    generationRecords = 0;
    listener.wake();
    return start;
  }

  /** Gives up the files that a checkpoint at this position has replaced. */
  public void truncate(LogPosition checkpoint) {
    retireBefore = checkpoint.generation();
    listener.wake();
  }

  /** Starts the next write, if one is called for. */
  public void flush() {
    if (job == null && !backingOff && !closed) {
      if (sealed.isEmpty() && (due || pending.size() >= LINGER_BYTES)) {
        seal();
      }
      Batch batch = sealed.peek();
      if (batch != null || retireBefore != 0) {
        boolean quick = batch != null && retireBefore == 0 && writer.isQuick(batch);
        Job next = nextJob(batch, quick);
        if (quick && typicalSyncNanos < QUICK_SYNC_NANOS) {
          next.finish();
        } else {
          next.startInBackground(loop);
        }
      }
    }
    if ((pending.size() > 0 || lastBatchHadRecords) && lingeringBatch == 0) {
      lingeringBatch = pendingBatch;
      linger.ringIn(LINGER_MILLIS);
    }
  }

  /** Writes everything on this thread, and says whether it could. */
  public boolean drain() {
    if (job != null) {
      job.finish();
    }
    if (pending.size() > 0) {
      seal();
    }
    stalled = false;
    while (!closed && !stalled && (!sealed.isEmpty() || retireBefore != 0)) {
      nextJob(sealed.peek(), false).finish();
    }
    return !closed && !stalled;
  }

  /** A quiet log ends with an empty batch, which shows that the one before it was synced. */
  private void lingered() {
    due |= lingeringBatch == pendingBatch;
    lingeringBatch = 0;
    listener.wake();
  }

  private void seal() {
    sealed.add(new Batch(generation, pendingBatch++, pending));
    sealedBytes += pending.size();
    generationBytes += Frame.sizeOf(pending.size());
    lastBatchHadRecords = pending.size() > 0;
    pending = spare != null ? spare : new RecordWriter();
    spare = null;
    due = false;
  }

  private Job nextJob(@Nullable Batch batch, boolean timed) {
    long retiring = retireBefore;
    boolean recycling = recycle;
    Job next =
        new Job(
            () -> write(batch, retiring, recycling, timed),
            failure -> finished(batch, retiring, failure));
    job = next;
    return next;
  }

  private void write(@Nullable Batch batch, long retiring, boolean recycling, boolean timed)
      throws IOException {
    if (retiring != 0) {
      writer.retire(retiring, recycling);
    }
    if (batch != null) {
      long start = loop.nanoTime();
      writer.write(batch, recycling);
      if (timed) {
        // Capped, so that one hiccup does not decide.
        long took = Math.min(loop.nanoTime() - start, 4 * QUICK_SYNC_NANOS);
        typicalSyncNanos += (took - typicalSyncNanos) / 8;
      }
    }
  }

  private void finished(@Nullable Batch batch, long retired, @Nullable Throwable failure) {
    job = null;
    stalled = failure != null;
    if (failure != null) {
      backingOff = true;
      retry.ringIn(RETRY_MILLIS);
      listener.writeFailed(failure);
      return;
    }
    if (retireBefore == retired) {
      retireBefore = 0;
    }
    if (batch != null) {
      sealed.remove();
      sealedBytes -= batch.records().size();
      durableBatch = batch.number();
      spare = batch.records();
      spare.clear();
    }
    listener.wake();
    while (!waiters.isEmpty() && isDurable(waiters.element().batch())) {
      waiters.remove().callback().run();
    }
  }

  /** Stops without writing what is left. */
  @Override
  public void close() throws IOException {
    linger.cancel();
    retry.cancel();
    waiters.clear();
    closed = true;
    if (job != null) {
      job.abandon();
    }
    writer.close();
  }
}
