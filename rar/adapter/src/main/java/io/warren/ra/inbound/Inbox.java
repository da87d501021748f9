package io.warren.ra.inbound;

import io.warren.ra.link.Received;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Prefetched messages, in lanes. A lane holds the messages that share an order key, and is with at
 * most one batch at a time; a message without a key is a lane of its own. Not thread-safe.
 */
final class Inbox {
  /** Messages that go one after another. */
  static final class Lane {
    private final @Nullable Object key;
    private final Deque<Pending> messages = new ArrayDeque<>(1);
    private boolean ready;

    private Lane(@Nullable Object key) {
      this.key = key;
    }
  }

  /** Messages for one call of the bean, and the lanes that they have blocked. */
  record Batch(List<Pending> messages, List<Lane> lanes) {}

  private final Plan plan;
  private final Map<Object, Lane> lanesByKey = new HashMap<>();
  private final Deque<Lane> ready = new ArrayDeque<>();
  private int available;

  Inbox(Plan plan) {
    this.plan = plan;
  }

  void add(Received received, long now) {
    Object key = plan.order().keyOf(received.message());
    Lane known = key == null ? null : lanesByKey.get(key);
    Lane lane = known == null ? new Lane(key) : known;
    Pending pending = new Pending(received, lane, now);
    // One that has failed before would only spoil a batch.
    pending.batchLimit = pending.failures > 0 ? 1 : plan.batchSize();
    lane.messages.add(pending);
    if (known == null) {
      if (key != null) {
        lanesByKey.put(key, lane);
      }
      open(lane, false);
    } else if (lane.ready) {
      available++;
    }
  }

  /** How many messages are not waiting for an earlier one to finish. */
  int available() {
    return available;
  }

  /** How long until a batch is due: 0 if one is, and {@code Long.MAX_VALUE} if it is empty. */
  long nanosUntilDue(long now) {
    if (ready.isEmpty()) {
      return Long.MAX_VALUE;
    }
    Pending first = ready.getFirst().messages.getFirst();
    return available >= first.batchLimit || first.batchLimit < plan.batchSize()
        ? 0
        : Math.max(0, first.arrived + plan.batchWait().toNanos() - now);
  }

  Batch take() {
    Batch batch = new Batch(new ArrayList<>(), new ArrayList<>());
    // Messages are narrowed down together, and keep to themselves while they are.
    int limit = ready.getFirst().messages.getFirst().batchLimit;
    while (!ready.isEmpty() && fits(ready.getFirst(), batch, limit)) {
      Lane lane = ready.removeFirst();
      lane.ready = false;
      available -= lane.messages.size();
      batch.lanes.add(lane);
      while (fits(lane, batch, limit)) {
        batch.messages.add(lane.messages.removeFirst());
      }
    }
    return batch;
  }

  private static boolean fits(Lane lane, Batch batch, int limit) {
    Pending next = lane.messages.peekFirst();
    return next != null && next.batchLimit == limit && batch.messages.size() < limit;
  }

  /** Returns a batch's messages to the front of their lanes, which stay blocked. */
  void putBack(Batch batch) {
    for (int i = batch.messages.size() - 1; i >= 0; i--) {
      Pending pending = batch.messages.get(i);
      pending.lane.messages.addFirst(pending);
    }
  }

  /** Lets a batch's lanes move again, ahead of the others or behind them. */
  void unblock(Batch batch, boolean ahead) {
    int count = batch.lanes.size();
    for (int i = 0; i < count; i++) {
      Lane lane = batch.lanes.get(ahead ? count - 1 - i : i);
      if (!lane.messages.isEmpty()) {
        open(lane, ahead);
      } else if (lane.key != null) {
        lanesByKey.remove(lane.key);
      }
    }
  }

  private void open(Lane lane, boolean ahead) {
    lane.ready = true;
    available += lane.messages.size();
    if (ahead) {
      ready.addFirst(lane);
    } else {
      ready.addLast(lane);
    }
  }
}
