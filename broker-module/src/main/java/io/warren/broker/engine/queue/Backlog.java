package io.warren.broker.engine.queue;

import static io.warren.broker.loop.Alarm.NEVER;

import io.warren.broker.engine.journal.Journal;
import io.warren.broker.engine.journal.RecordType;
import io.warren.broker.message.Message;
import io.warren.broker.store.segment.Entry;
import io.warren.broker.store.segment.Lane;
import io.warren.broker.store.segment.SegmentSnapshot;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A queue's messages across its priorities, with every change to them recorded. */
final class Backlog {
  /** A quorum queue delivers two high-priority messages for each normal one. */
  private static final int HIGH_IN_A_ROW = 2;

  private final long queueId;
  private final boolean durable;
  private final boolean interleaved;
  private final Queues queues;

  /** Those that have been used, highest first. */
  private Level[] levels = {};

  private long held;
  private int highInARow;

  Backlog(long queueId, boolean durable, boolean interleaved, Queues queues) {
    this.queueId = queueId;
    this.durable = durable;
    this.interleaved = interleaved;
    this.queues = queues;
  }

  Level level(int priority) {
    long laneId = Queues.laneId(queueId, priority);
    for (Level level : levels) {
      if (level.lane.id() == laneId) {
        return level;
      }
    }
    Level level = new Level(queues.store.newLane(laneId));
    levels = Arrays.copyOf(levels, levels.length + 1);
    levels[levels.length - 1] = level;
    Arrays.sort(levels, Comparator.comparingLong(each -> -each.lane.id()));
    return level;
  }

  Level levelOf(Entry entry) {
    return level(Queues.priorityOf(entry.lane().id()));
  }

  long readyCount() {
    long count = 0;
    for (Level level : levels) {
      count += level.readyCount();
    }
    return count;
  }

  long readyBytes() {
    long bytes = 0;
    for (Level level : levels) {
      bytes += level.readyBytes();
    }
    return bytes;
  }

  long waitingCount() {
    return Arrays.stream(levels).mapToLong(Level::waitingCount).sum();
  }

  /** Taken, and neither removed, put back nor waiting. */
  long unsettledCount() {
    long fresh = Arrays.stream(levels).mapToLong(level -> level.lane.freshCount()).sum();
    return held - (readyCount() - fresh) - waitingCount();
  }

  /** Takes the next message that is due, unless its commit is not yet on disk. */
  @Nullable Entry poll() {
    boolean normalFirst = interleaved && highInARow >= HIGH_IN_A_ROW;
    for (int i = 0; i < levels.length; i++) {
      Level level = levels[normalFirst ? levels.length - 1 - i : i];
      Entry entry = level.peek();
      if (entry != null) {
        if (level.isHidden(entry, queues.store)) {
          return null;
        }
        highInARow = level == levels[0] ? Math.min(highInARow + 1, HIGH_IN_A_ROW) : 0;
        return take(level, entry);
      }
    }
    return null;
  }

  /** Takes a head whose time is up. Messages that expire out of turn are found by deadline. */
  @Nullable Entry pollExpired() {
    for (Level level : levels) {
      Entry head = level.lane.expiresInTurn() ? level.lane.peek() : null;
      if (head != null && head.expiresAt() <= queues.now() && !level.isHidden(head, queues.store)) {
        return take(level, head);
      }
    }
    return null;
  }

  long nextExpiry() {
    long next = NEVER;
    for (Level level : levels) {
      Entry head = level.lane.expiresInTurn() ? level.lane.peek() : null;
      if (head != null && !level.isHidden(head, queues.store)) {
        next = Math.min(next, head.expiresAt());
      }
    }
    return next;
  }

  /** A deadline has come. Ends a retry delay, or takes and returns a message that has expired. */
  @Nullable Entry onDeadline(int priority, long sequence) {
    Level level = level(priority);
    Entry entry = level.waiting(sequence);
    if (entry != null) {
      if (Math.min(entry.notBefore(), entry.expiresAt()) <= queues.now()) {
        level.stopWaiting(entry);
        if (entry.expiresAt() <= queues.now()) {
          return entry;
        }
        putBack(entry);
      }
      return null;
    }
    entry = level.returned(sequence);
    if (entry != null) {
      return entry.expiresAt() <= queues.now() ? take(level, entry) : null;
    }
    return takeFresh(level.lane, sequence);
  }

  /** Returns a taken entry to its place, now or after its retry delay. */
  void putBack(Entry entry) {
    if (entry.notBefore() > queues.now()) {
      levelOf(entry).startWaiting(entry);
      queues.watch(entry, Math.min(entry.notBefore(), entry.expiresAt()));
    } else {
      levelOf(entry).putBack(entry);
      queues.watch(entry, entry.expiresAt());
    }
  }

  void remove(Entry entry) {
    if (entry.persistent()) {
      queues.journal.remove(entry);
    }
    entry.lane().remove(entry);
    hold(-1);
  }

  void recordFailures(Entry entry, int failures, long notBefore) {
    entry.recordFailures(failures, notBefore);
    if (entry.persistent()) {
      queues.journal.failures(entry);
    }
  }

  long purge() {
    long count = readyCount() + waitingCount();
    for (Level level : levels) {
      Lane lane = level.lane;
      level.takeAllHeld().forEach(this::remove);
      if (durable) {
        queues.journal.record(RecordType.PURGE).number(lane.id()).number(lane.cursor());
      }
      lane.purge(lane.cursor());
    }
    return count;
  }

  void delete() {
    for (Level level : levels) {
      level.takeAllHeld();
      level.lane.delete();
    }
    hold(-held);
  }

  /** Shows the ready messages in order until the visitor says to stop. */
  void browse(Place from, BiPredicate<Entry, Message> visitor) {
    for (Level level : levels) {
      int priority = Queues.priorityOf(level.lane.id());
      long first = priority == from.priority() ? from.sequence() : 0;
      if (priority <= from.priority()
          && !level.browse(first, each -> visitor.test(each, level.lane.read(each)))) {
        return;
      }
    }
  }

  /** Takes the ready message at a place, which the caller must remove. */
  @Nullable Entry takeAt(Place place) {
    Level level = level(place.priority());
    Entry entry = level.returned(place.sequence());
    return entry != null ? take(level, entry) : takeFresh(level.lane, place.sequence());
  }

  void checkpoint(Journal out, SegmentSnapshot segments) throws IOException {
    for (Level level : levels) {
      level.lane.checkpoint(out.record(RecordType.LANE).number(level.lane.id()), segments);
      level.lane.pinned().stream().filter(Entry::persistent).forEach(out::failures);
    }
  }

  /** Puts back the pinned entries that no branch holds, and finds the deadlines again. */
  void recovered(boolean clean, Set<Entry> prepared) {
    for (Level level : levels) {
      if (!clean) {
        level.lane.assumeAllDelivered();
      }
      level.lane.forEachOutOfTurn(entry -> queues.watch(entry, entry.expiresAt()));
      hold(level.lane.pinned().size());
      level.lane.pinned().stream().filter(each -> !prepared.contains(each)).forEach(this::putBack);
    }
  }

  private Entry take(Level level, Entry entry) {
    if (!entry.isTaken()) {
      hold(1);
    }
    level.take(entry);
    return entry;
  }

  private @Nullable Entry takeFresh(Lane lane, long sequence) {
    Entry entry = lane.takeFresh(sequence);
    if (entry != null) {
      hold(1);
    }
    return entry;
  }

  private void hold(long change) {
    held += change;
    queues.hold(change);
  }
}
