package io.warren.broker.store.segment;

import java.util.Arrays;

/** Where each block of one segment starts, by its first sequence number. */
final class BlockIndex {
  private long[] firsts = new long[4];
  private long[] offsets = new long[4];
  private int size;

  void add(long first, long offset) {
    if (size == firsts.length) {
      firsts = Arrays.copyOf(firsts, 2 * size);
      offsets = Arrays.copyOf(offsets, 2 * size);
    }
    firsts[size] = first;
    offsets[size++] = offset;
  }

  int size() {
    return size;
  }

  /** The block in which the sequence number falls. */
  int find(long sequence) {
    int found = Arrays.binarySearch(firsts, 0, size, sequence);
    return found >= 0 ? found : -found - 2;
  }

  long first(int block) {
    return firsts[block];
  }

  long offset(int block) {
    return offsets[block];
  }
}
