package io.warren.broker.store.checkpoint;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.format.Frame;
import io.warren.broker.store.format.FrameWriter;
import io.warren.broker.store.format.RecordWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/**
 * Streams records into a draft of the checkpoint: a page that names the format, a frame for the
 * {@link CheckpointHeader}, frames of whole records, and an empty frame that ends it.
 */
public final class CheckpointWriter implements Closeable {
  private static final String DRAFT = "checkpoint-draft";
  private static final int FRAME_TARGET = 256 << 10;

  private final DiskFile file;
  private final FrameWriter frames;
  private final RecordWriter records = new RecordWriter();
  private long offset = CheckpointReader.FIRST_RECORDS;
  private long frame = 1;

  public CheckpointWriter(Disk disk, FrameWriter frames) throws IOException {
    this.file = disk.create(DRAFT);
    this.frames = frames;
  }

  /**
   * Makes the finished draft the checkpoint. The segments that it names must be synced already.
   * Their names are, because starting the checkpoint's log file synced the directory.
   */
  public static void install(Disk disk, CheckpointHeader header) throws IOException {
    RecordWriter out = new RecordWriter();
    header.write(out);
    try (DiskFile draft = disk.open(DRAFT)) {
      draft.write(Frame.PAGE, FrameWriter.encode(CheckpointReader.OWNER, 0, out));
      draft.sync();
    }

    disk.rename(DRAFT, CheckpointReader.NAME);
    disk.sync();
  }

  public static void discardDraft(Disk disk) throws IOException {
    disk.delete(DRAFT);
  }

  /** Where to write one more record. */
  public RecordWriter append() {
    try {
      if (records.size() >= FRAME_TARGET) {
        writeFrame();
      }
      return records;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the draft and returns its size. */
  public long finish() throws IOException {
    if (records.size() > 0) {
      writeFrame();
    }
    writeFrame();
    String label = CheckpointReader.LABEL + CheckpointReader.VERSION + "\n";
    file.write(0, ByteBuffer.wrap(label.getBytes(US_ASCII)));
    return offset;
  }

  private void writeFrame() throws IOException {
    offset = frames.write(file, offset, CheckpointReader.OWNER, frame++, records);
    records.clear();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
