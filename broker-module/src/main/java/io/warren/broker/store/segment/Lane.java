package io.warren.broker.store.segment;

import static io.warren.broker.loop.Alarm.NEVER;

import io.warren.broker.message.Message;
import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one priority of one queue, in order: segments on disk, then a tail in memory.
 *
 * <p>A message is <em>fresh</em> until it is taken, and stored until it is removed. Taking is not
 * durable: after a restart everything stored is fresh again, except the <em>pinned</em> entries,
 * about which the log has something to say (failed deliveries, a prepared ack).
 */
public final class Lane {
  /** A tail up to this size goes into the checkpoint itself, which saves a file and a sync. */
  private static final long INLINE_LIMIT = 64 << 10;

  private final long id;
  private final MessageCache cache;
  private final SegmentChain disk;
  private final SequenceMap<Entry> tail = new SequenceMap<>();
  private final Deque<Entry> readAhead = new ArrayDeque<>(0);
  private final NavigableMap<Long, Entry> pinned = new TreeMap<>();

  private long nextSequence;

  /** Nothing below this is fresh. */
  private long cursor;

  private long deliveredBeforeRestart;
  private long freshCount;
  private long freshBytes;
  private long memory;
  private long latestDeadline;
  private boolean expiresInTurn;

  public Lane(long id, SegmentFiles files, MessageCache cache) {
    this.id = id;
    this.cache = cache;
    this.disk = new SegmentChain(this, files);
    cache.register(this);
  }

  public long id() {
    return id;
  }

  public long nextSequence() {
    return nextSequence;
  }

  public long cursor() {
    return cursor;
  }

  public long freshCount() {
    return freshCount;
  }

  /** The size of the fresh messages' bodies. */
  public long freshBytes() {
    return freshBytes;
  }

  /** Whether the head has to be watched for expiry. */
  public boolean expiresInTurn() {
    return expiresInTurn;
  }

  public Entry append(long sequence, Message message, boolean persistent, long expiresAt) {
    cache.relieve();
    if (tail.isEmpty() && disk.isEmpty()) {
      latestDeadline = 0;
      expiresInTurn = false;
    }
    Entry entry = new Entry(this, sequence, persistent, expiresAt, message.body().length);
    entry.message = message;
    entry.outOfTurn = expiresAt < latestDeadline;
    if (!entry.outOfTurn) {
      latestDeadline = expiresAt;
      expiresInTurn |= expiresAt != NEVER;
    }
    tail.append(sequence, entry);
    nextSequence = Math.max(nextSequence, sequence + 1);
    charge(entry.weight());
    countFresh(1, entry.bodySize());
    return entry;
  }

  /** The first fresh entry. It can be taken until any lane is next appended to or peeked at. */
  public @Nullable Entry peek() {
    while (freshCount > 0) {
      Entry entry = readAhead.peek();
      if (entry != null) {
        if (disk.mayHold(entry.sequence()) && !isPinned(entry.sequence())) {
          return entry;
        }
        pass(entry);
      } else if (cursor < disk.end()) {
        fillReadAhead();
      } else {
        entry = Objects.requireNonNull(tail.ceiling(cursor));
        if (!entry.taken) {
          return entry;
        }
        pass(entry);
      }
    }
    return null;
  }

  /** Takes the entry that {@link #peek} gave. */
  public void takeHead(Entry entry) {
    pass(entry);
    take(entry);
  }

  /** Takes a fresh entry from anywhere, if it is there. The caller must pin or remove it. */
  public @Nullable Entry takeFresh(long sequence) {
    if (sequence < cursor || isPinned(sequence)) {
      return null;
    }
    Entry entry = sequence < disk.end() ? disk.find(sequence, false) : tail.get(sequence);
    if (entry != null) {
      take(entry);
    }
    return entry;
  }

  /** The message of a taken entry. Once it is on disk, the entry does not keep it. */
  public Message read(Entry entry) {
    Message message = entry.message;
    if (entry.sequence() < disk.end()) {
      entry.message = null;
      if (message == null) {
        message = Objects.requireNonNull(disk.find(entry.sequence(), true)).message;
      }
    }
    return Objects.requireNonNull(message);
  }

  /** Removes a taken entry for good. */
  public void remove(Entry entry) {
    if (!pinned.isEmpty()) {
      pinned.remove(entry.sequence());
    }
    if (entry.sequence() < disk.end()) {
      disk.remove(entry);
    } else {
      tail.delete(entry.sequence());
      charge(-entry.weight());
    }
    entry.message = null;
  }

  /** Replays a removal without reading the disk. */
  public void remove(long sequence, int bodySize) {
    Entry entry = sequence < disk.end() ? pinned.get(sequence) : tail.get(sequence);
    if (entry == null) {
      if (!disk.mayHold(sequence)) {
        return;
      }
      entry = new Entry(this, sequence, true, NEVER, bodySize);
    }
    removeUntaken(entry);
  }

  /** Removes every fresh message from a sequence number on. */
  public void purge(long from) {
    dropReadAhead();
    for (Segment whole :
        disk.dropAll(each -> each.first >= from && pinned.subMap(each.first, each.end).isEmpty())) {
      countFresh(-whole.count(), -whole.bytes());
    }
    Consumer<Entry> purge =
        entry -> {
          if (entry.sequence() >= from && !isPinned(entry.sequence())) {
            removeUntaken(entry);
          }
        };
    disk.scan(from, each -> true, purge);
    new ArrayList<>(tail).forEach(purge);
  }

  /** Drops everything. Entries that were taken must not be used again. */
  public void delete() {
    dropReadAhead();
    disk.dropAll(each -> true);
    tail.forEach(entry -> entry.message = null);
    tail.clear();
    pinned.clear();
    charge(-memory);
    countFresh(-freshCount, -freshBytes);
    cache.unregister(this);
  }

  public void pin(Entry entry) {
    pinned.put(entry.sequence(), entry);
  }

  public @Nullable Entry pinned(long sequence) {
    return pinned.get(sequence);
  }

  public Collection<Entry> pinned() {
    return pinned.values();
  }

  /** False only if the message is certainly gone. */
  public boolean mayHold(long sequence) {
    return sequence < disk.end() ? disk.mayHold(sequence) : tail.get(sequence) != null;
  }

  /** Shows the fresh entries in order, leaving them fresh, until the visitor says to stop. */
  public void browse(long from, Predicate<Entry> visitor) {
    long first = Math.max(from, cursor);
    List<Entry> block = new ArrayList<>();
    for (long next = first; next < disk.end(); block.clear()) {
      next = disk.readBlock(next, true, block::add);
      if (!block.stream().filter(each -> !isPinned(each.sequence())).allMatch(visitor)) {
        return;
      }
    }
    for (Entry entry = tail.ceiling(first);
        entry != null;
        entry = tail.ceiling(entry.sequence() + 1)) {
      if (!entry.taken && !visitor.test(entry)) {
        return;
      }
    }
  }

  /** Visits at least the entries that {@linkplain Entry#expiresOutOfTurn expire out of turn}. */
  public void forEachOutOfTurn(Consumer<Entry> visitor) {
    Consumer<Entry> expiring =
        entry -> {
          if (entry.expiresAt() != NEVER) {
            visitor.accept(entry);
          }
        };
    disk.scan(0, each -> each.hasOutOfTurnExpiry, expiring);
    tail.stream().filter(Entry::expiresOutOfTurn).forEach(expiring);
  }

  /** After a crash nobody knows what had been delivered. */
  public void assumeAllDelivered() {
    deliveredBeforeRestart = nextSequence;
  }

  boolean wasDeliveredBeforeRestart(long sequence) {
    return sequence < deliveredBeforeRestart;
  }

  /** Writes what {@link #restore} needs, which leaves out transient messages. */
  public void checkpoint(RecordWriter out, SegmentSnapshot snapshot) throws IOException {
    List<Entry> inline = tail.stream().filter(Entry::persistent).toList();
    if (inline.stream().mapToLong(Entry::weight).sum() > INLINE_LIMIT) {
      spill();
      inline = List.of();
    }
    out.number(nextSequence).number(Math.max(cursor, deliveredBeforeRestart));
    out.deadline(latestDeadline).flag(expiresInTurn);
    disk.write(out, snapshot);
    out.number(inline.size());
    for (Entry entry : inline) {
      out.number(entry.sequence()).deadline(entry.expiresAt()).message(read(entry));
    }
  }

  public void restore(RecordReader in) {
    nextSequence = in.number();
    deliveredBeforeRestart = in.number();
    latestDeadline = in.deadline();
    expiresInTurn = in.flag();
    disk.restore(in).forEach(segment -> countFresh(segment.count(), segment.bytes()));
    for (int left = in.count(); left > 0; left--) {
      long sequence = in.number();
      long expiresAt = in.deadline();
      append(sequence, in.message(), true, expiresAt);
    }
  }

  long memory() {
    return memory;
  }

  void evict() throws IOException {
    dropReadAhead();
    spill();
  }

  private void spill() throws IOException {
    List<Entry> entries = new ArrayList<>(tail);
    for (int from = 0; from < entries.size(); ) {
      int to = disk.appendBlock(entries, from);
      for (; from < to; from++) {
        Entry written = entries.get(from);
        tail.delete(written.sequence());
        charge(-written.weight());
        written.message = null;
      }
    }
  }

  private void fillReadAhead() {
    cache.relieve();
    long next = disk.readBlock(cursor, true, readAhead::add);
    readAhead.forEach(entry -> charge(entry.weight()));
    if (readAhead.isEmpty()) {
      cursor = next;
    }
  }

  private void dropReadAhead() {
    readAhead.forEach(entry -> charge(-entry.weight()));
    readAhead.clear();
  }

  private void pass(Entry head) {
    cursor = head.sequence() + 1;
    if (readAhead.poll() != null) {
      charge(-head.weight());
    }
  }

  private void take(Entry entry) {
    entry.taken = true;
    countFresh(-1, -entry.bodySize());
  }

  private void removeUntaken(Entry entry) {
    if (!entry.taken) {
      take(entry);
    }
    remove(entry);
  }

  private boolean isPinned(long sequence) {
    return !pinned.isEmpty() && pinned.containsKey(sequence);
  }

  private void countFresh(long count, long bytes) {
    freshCount += count;
    freshBytes += bytes;
  }

  private void charge(long bytes) {
    memory += bytes;
    cache.charge(bytes);
  }
}
