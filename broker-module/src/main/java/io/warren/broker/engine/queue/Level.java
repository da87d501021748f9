package io.warren.broker.engine.queue;

import io.warren.broker.store.Store;
import io.warren.broker.store.segment.Entry;
import io.warren.broker.store.segment.Lane;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One priority of a queue: a lane's fresh messages, those that were put back among them, and those
 * that wait out a retry delay.
 */
final class Level {
  /** From this sequence number on, messages come from a commit at this place in the log. */
  private record Gate(long sequence, long position) {}

  final Lane lane;
  private final NavigableMap<Long, Entry> returned = new TreeMap<>();
  private final NavigableMap<Long, Entry> waiting = new TreeMap<>();
  private final Deque<Gate> gates = new ArrayDeque<>(0);
  private long returnedBytes;

  Level(Lane lane) {
    this.lane = lane;
  }

  long readyCount() {
    return lane.freshCount() + returned.size();
  }

  long readyBytes() {
    return lane.freshBytes() + returnedBytes;
  }

  int waitingCount() {
    return waiting.size();
  }

  /** The ready entry that is first in order. */
  @Nullable Entry peek() {
    Entry first = returned.isEmpty() ? null : returned.firstEntry().getValue();
    if (first != null && first.sequence() < lane.cursor()) {
      return first;
    }
    Entry fresh = lane.peek();
    return first == null || (fresh != null && fresh.sequence() < first.sequence()) ? fresh : first;
  }

  /** Takes the entry that {@link #peek} or the lane's own peek gave. */
  void take(Entry entry) {
    if (entry.isTaken()) {
      takeReturned(entry.sequence());
    } else {
      lane.takeHead(entry);
    }
  }

  @Nullable Entry returned(long sequence) {
    return returned.get(sequence);
  }

  /** Shows the ready entries in order, and returns false if the visitor said to stop. */
  boolean browse(long from, Predicate<Entry> visitor) {
    long[] next = {from};
    boolean[] more = {true};
    lane.browse(
        from,
        fresh -> {
          more[0] = showReturned(next[0], fresh.sequence(), visitor) && visitor.test(fresh);
          next[0] = fresh.sequence();
          return more[0];
        });
    return more[0] && showReturned(next[0], Long.MAX_VALUE, visitor);
  }

  private boolean showReturned(long from, long to, Predicate<Entry> visitor) {
    return returned.subMap(from, to).values().stream().allMatch(visitor);
  }

  void putBack(Entry entry) {
    returned.put(entry.sequence(), entry);
    returnedBytes += entry.bodySize();
  }

  @Nullable Entry waiting(long sequence) {
    return waiting.get(sequence);
  }

  void startWaiting(Entry entry) {
    waiting.put(entry.sequence(), entry);
  }

  void stopWaiting(Entry entry) {
    waiting.remove(entry.sequence());
  }

  /** Takes every entry that was put back or is waiting. */
  List<Entry> takeAllHeld() {
    List<Entry> held = new ArrayList<>(returned.values());
    held.addAll(waiting.values());
    returned.clear();
    waiting.clear();
    returnedBytes = 0;
    return held;
  }

  /** Hides the entry and those behind it until the position is durable; true if it adds a gate. */
  boolean hide(Entry entry, Store store) {
    openGates(store);
    long position = store.position();
    return (gates.isEmpty() || gates.getLast().position != position)
        && gates.add(new Gate(entry.sequence(), position));
  }

  boolean isHidden(Entry entry, Store store) {
    openGates(store);
    return !gates.isEmpty() && entry.sequence() >= gates.element().sequence;
  }

  private void openGates(Store store) {
    while (!gates.isEmpty() && store.isDurable(gates.element().position)) {
      gates.remove();
    }
  }

  private void takeReturned(long sequence) {
    Entry entry = returned.remove(sequence);
    if (entry != null) {
      returnedBytes -= entry.bodySize();
    }
  }
}
