package io.warren.broker.store.segment;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.disk.NumberedFiles;
import io.warren.broker.store.disk.OpenFiles;
import io.warren.broker.store.format.DamageException;
import io.warren.broker.store.format.Frame;
import io.warren.broker.store.format.FrameWriter;
import io.warren.broker.store.format.RecordWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads, writes and deletes the segment files of all lanes. */
public final class SegmentFiles {
  public static final NumberedFiles FILES = new NumberedFiles("segment-");

  private final Disk disk;
  private final OpenFiles files;
  private final FrameWriter frames;
  private final RecordWriter scratch = new RecordWriter();

  /** Files that were there at the start and that no checkpoint record has claimed. */
  private final Set<Long> unclaimed;

  /** Files that are empty, but that the checkpoint on disk still names. */
  private final List<String> obsolete = new ArrayList<>();

  private long obsoleteBytes;
  private long nextId;
  private @Nullable SegmentSalvage salvage;

  // The block read last: messages that are read one by one tend to be neighbours.
  private @Nullable Segment cachedSegment;
  private long cachedOffset;
  private byte[] cachedPayload = {};

  public SegmentFiles(Disk disk, OpenFiles files, FrameWriter frames, long nextId)
      throws IOException {
    this.disk = disk;
    this.files = files;
    this.frames = frames;
    this.nextId = nextId;
    this.unclaimed = new HashSet<>(FILES.list(disk));
  }

  public long nextId() {
    return nextId;
  }

  /** The bytes that the next checkpoint will free. */
  public long obsoleteBytes() {
    return obsoleteBytes;
  }

  public boolean hasObsolete() {
    return !obsolete.isEmpty();
  }

  /** Deletes the files that were begun after the checkpoint, whose room replay will need. */
  public void deleteNewerThanCheckpoint() throws IOException {
    for (long id : List.copyOf(unclaimed)) {
      if (id >= nextId) {
        disk.delete(FILES.name(id));
        unclaimed.remove(id);
      }
    }
  }

  /** Deletes what a crash or a transient backlog left behind. */
  public void deleteUnclaimed() throws IOException {
    for (long id : unclaimed) {
      disk.delete(FILES.name(id));
    }
    unclaimed.clear();
  }

  /** Starts to note which segments a checkpoint needs, and which it frees. */
  public SegmentSnapshot snapshot() {
    return new SegmentSnapshot(this, List.copyOf(obsolete), obsoleteBytes);
  }

  void freed(int count, long bytes) {
    obsolete.subList(0, count).clear();
    obsoleteBytes -= bytes;
  }

  /** Has every segment that is claimed from now on read in full, and mended. */
  public void repairWith(SegmentSalvage repairs) {
    salvage = repairs;
  }

  /** The ids of the files that no checkpoint record has claimed, oldest first. */
  public List<Long> unclaimed() {
    return unclaimed.stream().sorted().toList();
  }

  void claim(Segment segment, Lane lane) {
    try {
      boolean present = unclaimed.remove(segment.id);
      if (salvage != null) {
        salvage.repair(segment, lane, files, frames);
      } else if (!present) {
        throw new DamageException(disk.pathOf(FILES.name(segment.id)), 0, "the file is missing");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A segment whose file comes into being with its first block. */
  Segment create(long first) {
    return new Segment(nextId++, first);
  }

  /** Writes entries from {@code from} on as one block, and returns the index after the last. */
  int appendBlock(Segment segment, List<Entry> entries, int from) throws IOException {
    long first = entries.get(from).sequence();
    int to = from;
    try {
      do {
        Entry entry = entries.get(to++);
        Block.write(scratch, first, entry, Objects.requireNonNull(entry.message));
      } while (to < entries.size()
          && Block.hasRoom(scratch.size(), entries.get(to))
          && segment.spans(entries.get(to).sequence()));
      String name = FILES.name(segment.id);
      DiskFile file = segment.length == 0 ? files.create(name) : files.get(name);
      long offset = segment.length;
      segment.length = frames.write(file, offset, segment.id, first, scratch);
      if (segment.blocks != null) {
        segment.blocks.add(first, offset);
      }
    } finally {
      scratch.clear();
    }
    entries.subList(from, to).forEach(segment::added);
    if (!segment.accepts(segment.end)) {
      segment.blocks = null;
    }
    return to;
  }

  /** The block in which this sequence number falls. */
  Block read(Segment segment, long sequence) {
    try {
      BlockIndex blocks = index(segment);
      int block = blocks.find(sequence);
      long offset = blocks.offset(block);
      if (segment == cachedSegment && offset == cachedOffset) {
        return new Block(blocks.first(block), cachedPayload);
      }
      DiskFile file = files.get(FILES.name(segment.id));
      byte[] payload = Frame.expect(file, offset, segment.id).expectPayload(file, offset);
      if (payload.length <= 2 * Block.TARGET_SIZE) {
        cachedSegment = segment;
        cachedOffset = offset;
        cachedPayload = payload;
      }
      return new Block(blocks.first(block), payload);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Where the block after the one with this sequence number starts, or else the segment's end. */
  long blockAfter(Segment segment, long sequence) {
    BlockIndex blocks = Objects.requireNonNull(segment.blocks);
    int next = blocks.find(sequence) + 1;
    return next < blocks.size() ? blocks.first(next) : segment.end;
  }

  private BlockIndex index(Segment segment) throws IOException {
    if (segment.blocks == null) {
      DiskFile file = files.get(FILES.name(segment.id));
      BlockIndex blocks = new BlockIndex();
      for (long offset = 0; offset < segment.length; ) {
        Frame frame = Frame.expect(file, offset, segment.id);
        if (offset == 0
            ? frame.number() < segment.first
            : frame.number() <= blocks.first(blocks.size() - 1)) {
          throw new DamageException(file.path(), offset, "a frame is out of order");
        }
        blocks.add(frame.number(), offset);
        offset += frame.size();
      }
      segment.blocks = blocks;
    }
    return segment.blocks;
  }

  /** Deletes the file now, or after the next checkpoint if the last one names it. */
  void discard(Segment segment) {
    String name = FILES.name(segment.id);
    try {
      files.close(name);
      if (!segment.inCheckpoint) {
        disk.delete(name);
        return;
      }
    } catch (IOException e) {
      // Left to the checkpoint, which tries again and reports.
    }
    obsolete.add(name);
    obsoleteBytes += segment.length;
  }
}
