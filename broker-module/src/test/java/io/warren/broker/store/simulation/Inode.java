package io.warren.broker.store.simulation;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** One file's pages, as the cache has them and as the medium has them. Pages are immutable. */
final class Inode {
  static final int PAGE = 4096;
  private static final int SECTOR = 512;
  private static final byte[] HOLE = new byte[PAGE];

  private final Map<Integer, byte[]> cached = new HashMap<>();
  private final Map<Integer, byte[]> durable = new HashMap<>();

  /** Every version of each page since it was last synced. */
  private final Map<Integer, List<byte[]>> dirty = new TreeMap<>();

  private long size;
  private long durableSize;

  long size() {
    return size;
  }

  long space() {
    return (long) cached.size() * PAGE;
  }

  boolean isAllocated(long offset) {
    return cached.containsKey((int) (offset / PAGE));
  }

  boolean read(long offset, ByteBuffer target) {
    for (long at = offset; target.hasRemaining() && at < size; ) {
      int within = (int) (at % PAGE);
      int count = (int) Math.min(size - at, Math.min(PAGE - within, target.remaining()));
      target.put(cached.getOrDefault((int) (at / PAGE), HOLE), within, count);
      at += count;
    }
    return !target.hasRemaining();
  }

  /** Writes up to the end of the page, and returns the offset after that. */
  long writePage(long offset, ByteBuffer source) {
    int index = (int) (offset / PAGE);
    int within = (int) (offset % PAGE);
    int count = Math.min(PAGE - within, source.remaining());
    byte[] page = count == PAGE ? new byte[PAGE] : cached.getOrDefault(index, HOLE).clone();
    source.get(page, within, count);
    cached.put(index, page);
    dirty.computeIfAbsent(index, unused -> new ArrayList<>(1)).add(page);
    size = Math.max(size, offset + count);
    return offset + count;
  }

  void truncate(long length) {
    size = Math.min(size, length);
    cached.keySet().removeIf(index -> (long) index * PAGE >= size);
    dirty.keySet().retainAll(cached.keySet());
  }

  void sync() {
    dirty.keySet().forEach(index -> durable.put(index, cached.get(index)));
    dirty.clear();
    durableSize = size;
  }

  /** As on Linux, the pages stay readable and count as clean, so no later sync writes them. */
  void failSync(Random random) {
    dirty.forEach((index, versions) -> durable.put(index, survivor(index, versions, random)));
    dirty.clear();
  }

  Inode copy() {
    Inode copy = new Inode();
    copy.cached.putAll(cached);
    copy.durable.putAll(durable);
    dirty.forEach((index, versions) -> copy.dirty.put(index, new ArrayList<>(versions)));
    copy.size = size;
    copy.durableSize = durableSize;
    return copy;
  }

  Inode afterPowerLoss(Random random) {
    Inode after = new Inode();
    after.cached.putAll(durable);
    int luck = random.nextInt(4);
    if (luck > 0) {
      dirty.forEach(
          (index, versions) ->
              after.cached.put(
                  index, luck == 1 ? cached.get(index) : survivor(index, versions, random)));
    }
    after.size = Math.max(size, durableSize);
    boolean shorter = random.nextInt(3) == 0 && size > durableSize;
    after.truncate(shorter ? random.nextLong(durableSize, size) : luck == 0 ? durableSize : size);
    after.durable.putAll(after.cached);
    after.durableSize = after.size;
    return after;
  }

  /** The old page, any newer version, a mixture of their sectors, or noise. */
  private byte[] survivor(int index, List<byte[]> versions, Random random) {
    byte[] old = durable.getOrDefault(index, HOLE);
    byte[] written = versions.get(random.nextInt(versions.size()));
    return switch (random.nextInt(8)) {
      case 0, 1 -> old;
      case 2 -> {
        byte[] torn = old.clone();
        for (int at = 0; at < PAGE; at += SECTOR) {
          System.arraycopy(random.nextBoolean() ? old : written, at, torn, at, SECTOR);
        }
        yield torn;
      }
      case 3 -> {
        byte[] noise = new byte[PAGE];
        Arrays.fill(noise, (byte) random.nextInt());
        yield noise;
      }
      default -> written;
    };
  }
}
