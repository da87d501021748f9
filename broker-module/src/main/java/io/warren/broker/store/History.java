package io.warren.broker.store;

import io.warren.broker.store.checkpoint.CheckpointHeader;
import io.warren.broker.store.format.RecordHandler;
import io.warren.broker.store.segment.SegmentFiles;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A way to read what earlier runs left on a disk. Neither method changes what they left. */
public interface History {
  /** Null if the store is new. It refuses a format that this release does not know. */
  @Nullable CheckpointHeader header() throws IOException;

  /** Applies the checkpoint's records and then the log's. */
  void replay(CheckpointHeader header, RecordHandler handler, SegmentFiles segments)
      throws IOException;
}
