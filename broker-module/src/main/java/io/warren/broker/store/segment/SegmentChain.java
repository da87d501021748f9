package io.warren.broker.store.segment;

import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The part of one lane that is on disk: its segments, in order. */
final class SegmentChain {
  private final Lane lane;
  private final SegmentFiles files;
  private final NavigableMap<Long, Segment> segments = new TreeMap<>();
  private @Nullable Segment recent;
  private long end;

  SegmentChain(Lane lane, SegmentFiles files) {
    this.lane = lane;
    this.files = files;
  }

  /** Every sequence number below this is on disk or gone. */
  long end() {
    return end;
  }

  boolean isEmpty() {
    return segments.isEmpty();
  }

  /** Writes some of the entries from {@code from} on, and returns the index after the last. */
  int appendBlock(List<Entry> entries, int from) throws IOException {
    long first = entries.get(from).sequence();
    Segment last = segments.isEmpty() ? null : segments.lastEntry().getValue();
    Segment segment = last != null && last.accepts(first) ? last : files.create(first);
    try {
      int to = files.appendBlock(segment, entries, from);
      segments.put(segment.first, segment);
      end = segment.end;
      return to;
    } finally {
      if (segment.count() == 0) {
        files.discard(segment);
      }
    }
  }

  boolean mayHold(long sequence) {
    Segment segment = around(sequence);
    return segment != null && segment.mayHold(sequence);
  }

  /** Reads one message's entry, or returns null if it is gone. */
  @Nullable Entry find(long sequence, boolean withMessage) {
    Segment segment = around(sequence);
    if (segment != null && segment.mayHold(sequence)) {
      for (Block block = files.read(segment, sequence); block.advance(); ) {
        if (block.sequence() == sequence) {
          return segment.holdsCurrent(block) ? block.entry(lane, withMessage) : null;
        }
      }
    }
    return null;
  }

  /**
   * Reads the entries that are left in the first block with any from {@code from} on, and returns
   * the number to go on from. It is {@link #end} or more when there are no further blocks.
   */
  long readBlock(long from, boolean withMessages, Consumer<Entry> entries) {
    Segment segment = around(from);
    if (segment == null || segment.nextFrom(from) >= segment.end) {
      Map.Entry<Long, Segment> next = segments.higherEntry(from);
      if (next == null) {
        return end;
      }
      segment = next.getValue();
    }
    long start = segment.nextFrom(from);
    Block block = files.read(segment, start);
    long after = files.blockAfter(segment, start);
    while (block.advance()) {
      if (block.sequence() >= start && segment.holdsCurrent(block)) {
        entries.accept(block.entry(lane, withMessages));
      }
    }
    return after;
  }

  /** Visits, without their messages, the entries from {@code from} on in the chosen segments. */
  void scan(long from, Predicate<Segment> chosen, Consumer<Entry> entries) {
    for (Segment segment : new ArrayList<>(segments.values())) {
      if (segment.end > from && chosen.test(segment)) {
        long next = from;
        while (segment.count() > 0 && segment.nextFrom(next) < segment.end) {
          next = readBlock(segment.nextFrom(next), false, entries);
        }
      }
    }
  }

  void remove(Entry entry) {
    Segment segment = Objects.requireNonNull(around(entry.sequence()));
    segment.removed(entry);
    if (segment.count() == 0) {
      drop(segment);
    }
  }

  /** Drops the chosen segments unread, and returns them. */
  List<Segment> dropAll(Predicate<Segment> chosen) {
    List<Segment> dropped = segments.values().stream().filter(chosen).toList();
    dropped.forEach(this::drop);
    return dropped;
  }

  private void drop(Segment segment) {
    segments.remove(segment.first);
    recent = null;
    files.discard(segment);
  }

  private @Nullable Segment around(long sequence) {
    if (recent == null || sequence < recent.first || sequence >= recent.end) {
      Map.Entry<Long, Segment> floor = segments.floorEntry(sequence);
      recent = floor == null ? null : floor.getValue();
    }
    return recent;
  }

  void write(RecordWriter out, SegmentSnapshot snapshot) {
    List<Segment> kept = segments.values().stream().filter(Segment::hasPersistent).toList();
    out.number(kept.size());
    for (Segment segment : kept) {
      segment.write(out);
      snapshot.include(segment);
    }
  }

  List<Segment> restore(RecordReader in) {
    for (int left = in.count(); left > 0; left--) {
      Segment segment = new Segment(in);
      files.claim(segment, lane);
      segments.put(segment.first, segment);
      end = segment.end;
      if (segment.count() == 0) {
        drop(segment); // A salvage found nothing left in it.
      }
    }
    return List.copyOf(segments.values());
  }
}
