package io.warren.broker.store.format;

import io.warren.broker.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Writes {@linkplain Frame frames} through one fixed buffer of direct memory. */
public final class FrameWriter {
  private static final byte[] ZEROS = new byte[Frame.PAGE];

  private final ByteBuffer staging = ByteBuffer.allocateDirect(128 * Frame.PAGE);
  private final byte[] header = new byte[Frame.HEADER];

  /** A small frame as bytes, for a thread that has no writer of its own. */
  public static ByteBuffer encode(long owner, long number, RecordWriter records) {
    int length = records.size();
    byte[] frame = new byte[(int) Frame.sizeOf(length)];
    new Frame(owner, number, 0, length, Frame.checksum(records.array(), 0, length))
        .writeHeader(frame);
    System.arraycopy(records.array(), 0, frame, Frame.HEADER, length);
    return ByteBuffer.wrap(frame);
  }

  /** Writes all the records as one frame, and returns the offset after it. */
  public long write(DiskFile file, long offset, long owner, long number, RecordWriter records)
      throws IOException {
    return write(
        file, offset, owner, number, 0, ByteBuffer.wrap(records.array(), 0, records.size()));
  }

  /** Writes one frame, and returns the offset after it. */
  public long write(
      DiskFile file, long offset, long owner, long number, int part, ByteBuffer payload)
      throws IOException {
    byte[] bytes = payload.array();
    int from = payload.arrayOffset() + payload.position();
    int length = payload.remaining();
    new Frame(owner, number, part, length, Frame.checksum(bytes, from, length)).writeHeader(header);
    staging.clear().put(header);
    long next = offset;
    while (length > staging.remaining()) {
      int count = staging.remaining();
      staging.put(bytes, from, count);
      from += count;
      length -= count;
      next = drain(file, next);
    }
    staging.put(bytes, from, length);
    staging.put(ZEROS, 0, -staging.position() & (Frame.PAGE - 1));
    return drain(file, next);
  }

  /** Fills whole pages with zeros. */
  public void zero(DiskFile file, long from, long to) throws IOException {
    staging.clear();
    for (long next = from; next < to; ) {
      while (staging.hasRemaining() && next + staging.position() < to) {
        staging.put(ZEROS);
      }
      next = drain(file, next);
    }
  }

  private long drain(DiskFile file, long offset) throws IOException {
    int count = staging.position();
    file.write(offset, staging.flip());
    staging.clear();
    return offset + count;
  }
}
