package io.warren.bench.wire;

import java.nio.ByteBuffer;

/** The first 16 bytes of every body: who sent it, its number, and when it was due to be sent. */
final class Stamp {
  static final int SIZE = 16;

  private Stamp() {}

  static void write(ByteBuffer body, int producer, int number, long nanos) {
    body.putInt(0, producer).putInt(4, number).putLong(8, nanos);
  }

  static int producer(ByteBuffer stamp) {
    return stamp.getInt(0);
  }

  static int number(ByteBuffer stamp) {
    return stamp.getInt(4);
  }

  static long nanos(ByteBuffer stamp) {
    return stamp.getLong(8);
  }

  /**
   * Summed over what was sent and what arrived, it shows a loss that a repeat hides in the count.
   */
  static long fingerprint(ByteBuffer stamp) {
    long mixed = stamp.getLong(0) * 0x9E3779B97F4A7C15L;
    return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
  }
}
