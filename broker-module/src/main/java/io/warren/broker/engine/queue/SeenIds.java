package io.warren.broker.engine.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * The latest message ids of a queue, as a ring of 127-bit digests with a chained hash index: 24 to
 * 28 bytes for each, however long the ids are.
 */
final class SeenIds {
  /**
   * Marks the id of a transient message. A restart loses that message, so it forgets the id too.
   */
  private static final long TRANSIENT = 1;

  private static final int NONE = -1;
  private static final int PER_RECORD = 4096;

  private final int window;
  private final MessageDigest sha256;
  private long[] high = {};
  private long[] low = {};
  private int[] next = {};
  private int[] buckets = {NONE};
  private int size;
  private int oldest;

  SeenIds(int window) {
    this.window = window;
    try {
      this.sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-256", e);
    }
  }

  boolean contains(String id) {
    ByteBuffer digest = digest(id);
    return contains(digest.getLong(), digest.getLong());
  }

  void add(String id, boolean persistent) {
    ByteBuffer digest = digest(id);
    add(digest.getLong(), (digest.getLong() & ~TRANSIENT) | (persistent ? 0 : TRANSIENT));
  }

  /** Writes the ids, oldest first, into as many records as it takes. */
  void write(Supplier<RecordWriter> records) {
    ByteBuffer chunk = ByteBuffer.allocate(16 * Math.min(size, PER_RECORD));
    for (int i = 0; i < size; i++) {
      int slot = (oldest + i) % size;
      if ((low[slot] & TRANSIENT) == 0) {
        chunk.putLong(high[slot]).putLong(low[slot]);
      }
      if (!chunk.hasRemaining() || i == size - 1) {
        records.get().bytes(Arrays.copyOf(chunk.array(), chunk.position()));
        chunk.clear();
      }
    }
  }

  void restore(RecordReader in) {
    for (ByteBuffer chunk = ByteBuffer.wrap(in.bytes()); chunk.hasRemaining(); ) {
      add(chunk.getLong(), chunk.getLong());
    }
  }

  private ByteBuffer digest(String id) {
    return ByteBuffer.wrap(sha256.digest(id.getBytes(UTF_8)));
  }

  private boolean contains(long wantedHigh, long wantedLow) {
    for (int slot = buckets[bucket(wantedHigh)]; slot != NONE; slot = next[slot]) {
      if (high[slot] == wantedHigh && (low[slot] | TRANSIENT) == (wantedLow | TRANSIENT)) {
        return true;
      }
    }
    return false;
  }

  /**
   * A repeat takes a new place: replay, which sees no transient ids, may still know the old one.
   */
  private void add(long newHigh, long newLow) {
    int slot;
    if (size == window) {
      slot = oldest;
      oldest = (oldest + 1) % window;
      unlink(slot);
    } else {
      if (size == high.length) {
        grow();
      }
      slot = size++;
    }
    high[slot] = newHigh;
    low[slot] = newLow;
    link(slot);
  }

  private void grow() {
    int capacity = Math.min(window, Math.max(16, 2 * size));
    high = Arrays.copyOf(high, capacity);
    low = Arrays.copyOf(low, capacity);
    next = new int[capacity];
    buckets = new int[Integer.highestOneBit(2 * capacity - 1)];
    Arrays.fill(buckets, NONE);
    for (int slot = 0; slot < size; slot++) {
      link(slot);
    }
  }

  private void link(int slot) {
    next[slot] = buckets[bucket(high[slot])];
    buckets[bucket(high[slot])] = slot;
  }

  private void unlink(int slot) {
    int before = buckets[bucket(high[slot])];
    if (before == slot) {
      buckets[bucket(high[slot])] = next[slot];
      return;
    }
    while (next[before] != slot) {
      before = next[before];
    }
    next[before] = next[slot];
  }

  private int bucket(long digestHigh) {
    return (int) digestHigh & (buckets.length - 1);
  }
}
