package io.warren.broker.store;

import io.warren.broker.message.Message;
import io.warren.broker.store.checkpoint.CheckpointHeader;
import io.warren.broker.store.checkpoint.CheckpointReader;
import io.warren.broker.store.checkpoint.CheckpointSalvage;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.format.DamageException;
import io.warren.broker.store.format.Loss;
import io.warren.broker.store.format.RecordHandler;
import io.warren.broker.store.segment.SegmentFiles;
import io.warren.broker.store.segment.SegmentSalvage;
import io.warren.broker.store.wal.LogSalvage;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Reads every byte that a store depends on, goes on past damage, and reports what it cost. */
public final class SalvagedHistory implements History {
  private final Disk disk;
  private final Consumer<Loss> losses;
  private final LogSalvage log;
  private final SegmentSalvage segmentSalvage;
  private boolean checkpointUsable = true;

  private List<Long> orphans = List.of();

  /** The disk is only read. */
  public SalvagedHistory(Disk disk, Consumer<Loss> losses) {
    this.disk = disk;
    this.losses = losses;
    this.log = new LogSalvage(disk, losses);
    this.segmentSalvage = new SegmentSalvage(disk, losses);
  }

  @Override
  public CheckpointHeader header() throws IOException {
    try {
      CheckpointHeader header = new IntactHistory(disk).header();
      if (header == null) {
        throw new IOException(disk.pathOf("") + " holds no Warren store");
      }
      return header;
    } catch (DamageException damage) {
      // Of several log files, nothing else says which follows the checkpoint.
      checkpointUsable = disk.list().contains(CheckpointReader.NAME) && log.hasOneFile();

      losses.accept(
          new Loss(
              damage,
              checkpointUsable
                  ? "It held nothing that the log does not."
                  : "All definitions and prepared transactions older than the log are lost."));
      long lastSegment = SegmentFiles.FILES.list(disk).stream().reduce(0L, Math::max);
      return new CheckpointHeader(log.earliestPosition(), lastSegment + 1, false);
    }
  }

  @Override
  public void replay(CheckpointHeader header, RecordHandler handler, SegmentFiles segments)
      throws IOException {
    segments.repairWith(segmentSalvage);
    boolean whole = checkpointUsable && CheckpointSalvage.replay(disk, handler, losses);
    log.replay(header.log(), handler);
    if (!whole) {
      orphans = segments.unclaimed();
    }
  }

  /** Gives the messages of the segments that a damaged checkpoint may once have named. */
  public void forEachOrphan(Consumer<Message> messages) throws IOException {
    for (long id : orphans) {
      segmentSalvage.forEachMessage(id, messages);
    }
  }
}
