package io.warren.broker.store;

import io.warren.broker.store.checkpoint.CheckpointHeader;
import io.warren.broker.store.checkpoint.CheckpointReader;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.format.DamageException;
import io.warren.broker.store.format.RecordHandler;
import io.warren.broker.store.segment.SegmentFiles;
import io.warren.broker.store.wal.LogReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How a broker reads its store: all of it, or it stops at the first damage. */
public record IntactHistory(Disk disk) implements History {
  @Override
  public @Nullable CheckpointHeader header() throws IOException {
    if (disk.list().contains(CheckpointReader.NAME)) {
      try (CheckpointReader checkpoint = new CheckpointReader(disk)) {
        return checkpoint.header();
      }
    }
    if (LogReader.holdsRecords(disk) || !SegmentFiles.FILES.list(disk).isEmpty()) {
      throw new DamageException(disk.pathOf(CheckpointReader.NAME), 0, "the file is missing");
    }
    return null;
  }

  @Override
  public void replay(CheckpointHeader header, RecordHandler handler, SegmentFiles segments)
      throws IOException {
    try (CheckpointReader checkpoint = new CheckpointReader(disk)) {
      checkpoint.replay(handler);
    }
    LogReader.replay(disk, header.log(), handler);
  }
}
