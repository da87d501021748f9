package io.warren.broker.amqp.codec;

import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/**
 * Collects a run of bytes whose length the peer has claimed. The array grows with what has really
 * arrived, so that a claim alone costs nothing.
 */
final class GrowingBytes {
  private static final int GROWTH = 4;

  private final Memory memory;
  private final byte[] initial;
  private byte[] bytes;
  private int size;

  /** Runs of up to {@code reusable} bytes share one array. */
  GrowingBytes(Memory memory, int reusable) {
    this.memory = memory;
    this.initial = new byte[reusable];
    this.bytes = initial;
  }

  /** Moves {@code count} bytes in, or none if memory is refused. */
  boolean append(ByteBuf in, int count, int claimed) {
    int needed = size + count;
    if (needed > bytes.length) {
      int capacity = (int) Math.min(claimed, (long) GROWTH * needed);
      if (!memory.take(capacity - taken())) {
        return false;
      }
      bytes = size == 0 ? new byte[capacity] : Arrays.copyOf(bytes, capacity);
    }
    in.readBytes(bytes, size, count);
    size = needed;
    return true;
  }

  byte[] array() {
    return bytes;
  }

  int size() {
    return size;
  }

  /** Starts anew. An array that had to grow is left to whoever holds it. */
  void clear() {
    size = 0;
    if (bytes != initial) {
      memory.giveBack(taken());
      bytes = initial;
    }
  }

  private int taken() {
    return bytes == initial ? 0 : bytes.length;
  }
}
