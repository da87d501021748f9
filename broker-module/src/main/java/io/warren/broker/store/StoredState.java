package io.warren.broker.store;

import io.warren.broker.store.checkpoint.CheckpointWriter;
import io.warren.broker.store.format.RecordHandler;
import io.warren.broker.store.segment.SegmentSnapshot;
import java.io.IOException;

/** The state that a store keeps. It writes the records, and the store never looks inside them. */
public interface StoredState extends RecordHandler {
  /**
   * Every record has been applied.
   *
   * @param clean whether the broker had been stopped in order
   */
  void recovered(boolean clean);

  /** The bytes of messages that may still be committed while publishers are blocked. */
  long uncommittedBytes();

  /** Writes the records that rebuild the present state from nothing. */
  void checkpoint(CheckpointWriter out, SegmentSnapshot segments) throws IOException;
}
