package io.warren.broker.store.segment;

import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known in memory of one file of a lane's messages: their range, and which are gone. */
final class Segment {
  private static final long TARGET_LENGTH = 8 << 20;

  /** Bounds the bitmap, in which numbers that were never written count as removed. */
  private static final int WIDEST_SPAN = 1 << 18;

  final long id;
  final long first;

  /** From an earlier run: its transient messages are gone, and nothing is added to it. */
  final boolean restored;

  long end;
  long length;
  long syncedLength;
  boolean inCheckpoint;
  boolean hasOutOfTurnExpiry;

  /** Dropped when the segment is full, and rebuilt when it is read. */
  @Nullable BlockIndex blocks;

  private final BitSet removed;
  private int count;
  private long bytes;
  private int persistentCount;
  private long persistentBytes;

  Segment(long id, long first) {
    this.id = id;
    this.first = first;
    this.end = first;
    this.restored = false;
    this.removed = new BitSet(0);
    this.blocks = new BlockIndex();
  }

  Segment(RecordReader in) {
    id = in.number();
    first = in.number();
    int span = in.count();
    if (span > WIDEST_SPAN) {
      throw new IllegalStateException("a segment spans too many messages");
    }
    end = first + span;
    length = in.number();
    persistentCount = in.count();
    persistentBytes = in.number();
    hasOutOfTurnExpiry = in.flag();
    removed = BitSet.valueOf(in.bytes());
    count = persistentCount;
    bytes = persistentBytes;
    syncedLength = length;
    restored = true;
    inCheckpoint = true;
  }

  void write(RecordWriter out) {
    out.number(id).number(first).number(end - first).number(length);
    out.number(persistentCount).number(persistentBytes).flag(hasOutOfTurnExpiry);
    out.bytes(removed.toByteArray());
  }

  boolean accepts(long sequence) {
    return !restored && length < TARGET_LENGTH && spans(sequence);
  }

  boolean spans(long sequence) {
    return sequence - first < WIDEST_SPAN;
  }

  void added(Entry entry) {
    removed.set(bit(end), bit(entry.sequence()));
    end = entry.sequence() + 1;
    hasOutOfTurnExpiry |= entry.outOfTurn;
    tally(entry, 1);
  }

  void removed(Entry entry) {
    removed.set(bit(entry.sequence()));
    tally(entry, -1);
  }

  /** A salvage has written a new file, in which only these are left. */
  void rewritten(List<Entry> survivors, long newLength) {
    removed.set(0, bit(end));
    count = 0;
    bytes = 0;
    persistentCount = 0;
    persistentBytes = 0;
    for (Entry entry : survivors) {
      removed.clear(bit(entry.sequence()));
      tally(entry, 1);
    }
    length = newLength;
    syncedLength = 0;
  }

  private void tally(Entry entry, int sign) {
    count += sign;
    bytes += (long) sign * entry.bodySize();
    if (entry.persistent()) {
      persistentCount += sign;
      persistentBytes += (long) sign * entry.bodySize();
    }
  }

  /**
   * True also of a transient message from an earlier run, which only its block shows to be gone.
   */
  boolean mayHold(long sequence) {
    return sequence >= first && sequence < end && !removed.get(bit(sequence));
  }

  boolean holdsCurrent(Block block) {
    return mayHold(block.sequence()) && (block.persistent() || !restored);
  }

  /** The lowest number from this one on that it may hold, or at least {@link #end}. */
  long nextFrom(long sequence) {
    return sequence >= end ? end : first + removed.nextClearBit(bit(Math.max(first, sequence)));
  }

  int count() {
    return count;
  }

  long bytes() {
    return bytes;
  }

  boolean hasPersistent() {
    return persistentCount > 0;
  }

  private int bit(long sequence) {
    return (int) (sequence - first);
  }
}
