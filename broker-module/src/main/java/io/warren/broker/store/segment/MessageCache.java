package io.warren.broker.store.segment;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Keeps the messages that lanes hold in memory within a budget, by moving the fullest lanes to
 * disk. A message counts once for each lane that holds it.
 */
public final class MessageCache {
  private final long limit;
  private final Consumer<IOException> writeFailed;
  private final Set<Lane> lanes = new LinkedHashSet<>();
  private long used;
  private boolean stalled;

  public MessageCache(long limit, Consumer<IOException> writeFailed) {
    this.limit = limit;
    this.writeFailed = writeFailed;
  }

  public long used() {
    return used;
  }

  /** Whether the disk refused the last attempt, after which only {@link #retry} makes another. */
  public boolean isStalled() {
    return stalled;
  }

  public void retry() {
    stalled = false;
    relieve();
  }

  void register(Lane lane) {
    lanes.add(lane);
  }

  void unregister(Lane lane) {
    lanes.remove(lane);
  }

  void charge(long bytes) {
    used += bytes;
  }

  void relieve() {
    if (used > limit && !stalled) {
      List<Lane> fullestFirst = new ArrayList<>(lanes);
      fullestFirst.sort(Comparator.comparingLong(Lane::memory).reversed());
      try {
        for (int i = 0; i < fullestFirst.size() && used > limit / 2; i++) {
          fullestFirst.get(i).evict();
        }
      } catch (IOException e) {
        stalled = true;
        writeFailed.accept(e);
      }
    }
  }
}
