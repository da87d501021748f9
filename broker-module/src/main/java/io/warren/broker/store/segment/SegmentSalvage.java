package io.warren.broker.store.segment;

import io.warren.broker.message.Message;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.disk.OpenFiles;
import io.warren.broker.store.format.DamageException;
import io.warren.broker.store.format.FoundFrame;
import io.warren.broker.store.format.FrameWriter;
import io.warren.broker.store.format.Loss;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reads segments in full, and rewrites a damaged one from the blocks that are left. */
public final class SegmentSalvage {
  private final Disk source;
  private final Consumer<Loss> losses;

  /** The source is only read. */
  public SegmentSalvage(Disk source, Consumer<Loss> losses) {
    this.source = source;
    this.losses = losses;
  }

  /** Every persistent message that was ever written to a segment, consumed or not. */
  public void forEachMessage(long id, Consumer<Message> messages) throws IOException {
    for (FoundFrame found : intactBlocks(id, Long.MAX_VALUE)) {
      for (Block block = new Block(found.frame().number(), found.payload()); block.advance(); ) {
        if (block.persistent()) {
          messages.accept(block.message());
        }
      }
    }
  }

  /** Leaves the segment, and its file among the given ones, with only what can be read. */
  void repair(Segment segment, Lane lane, OpenFiles files, FrameWriter frames) throws IOException {
    List<FoundFrame> blocks = intactBlocks(segment.id, segment.length);
    List<Entry> survivors = new ArrayList<>();
    long soundUpTo = 0;
    for (FoundFrame found : blocks) {
      soundUpTo = found.offset() == soundUpTo ? found.end() : soundUpTo;
      for (Block block = new Block(found.frame().number(), found.payload()); block.advance(); ) {
        if (segment.holdsCurrent(block)) {
          survivors.add(block.entry(lane, false));
        }
      }
    }
    if (soundUpTo == segment.length && survivors.size() == segment.count()) {
      return;
    }
    String name = SegmentFiles.FILES.name(segment.id);
    String problem =
        source.list().contains(name) ? "a frame is missing or altered" : "the file is missing";
    losses.accept(
        new Loss(
            new DamageException(source.pathOf(name), soundUpTo, problem),
            "Messages lost: at most %d.".formatted(segment.count() - survivors.size()),
            lane.id()));
    DiskFile file = files.create(name);
    long length = 0;
    for (FoundFrame found : blocks) {
      ByteBuffer payload = ByteBuffer.wrap(found.payload());
      length = frames.write(file, length, segment.id, found.frame().number(), 0, payload);
    }
    segment.rewritten(survivors, length);
  }

  private List<FoundFrame> intactBlocks(long id, long length) throws IOException {
    List<FoundFrame> blocks = new ArrayList<>();
    try (DiskFile file = source.open(SegmentFiles.FILES.name(id))) {
      long previous = -1;
      for (long offset = 0; offset < length; ) {
        long above = previous;
        FoundFrame found =
            FoundFrame.search(file, offset, it -> it.owner() == id && it.number() > above);
        if (found == null || found.end() > length) {
          break;
        }
        blocks.add(found);
        previous = found.frame().number();
        offset = found.end();
      }
      return blocks;
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}
