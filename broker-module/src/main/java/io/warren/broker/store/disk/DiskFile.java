package io.warren.broker.store.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file. Writes are durable only after {@link #sync}. */
public interface DiskFile extends Closeable {
  /** Fills the buffer, or returns false if the file ends first. */
  boolean read(long offset, ByteBuffer target) throws IOException;

  /** Writes the whole buffer. A write that failed may be tried again. */
  void write(long offset, ByteBuffer source) throws IOException;

  long size() throws IOException;

  void truncate(long size) throws IOException;

  /**
   * Makes what was written durable.
   *
   * @throws java.io.SyncFailedException after which the writes may be gone, so that a second sync
   *     that succeeds would prove nothing
   */
  void sync() throws IOException;

  /** How to name the file to an operator. */
  String path();
}
