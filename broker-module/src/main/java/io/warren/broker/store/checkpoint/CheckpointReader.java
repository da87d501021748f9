package io.warren.broker.store.checkpoint;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.format.DamageException;
import io.warren.broker.store.format.Frame;
import io.warren.broker.store.format.RecordHandler;
import io.warren.broker.store.format.RecordReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what a {@link CheckpointWriter} wrote. */
public final class CheckpointReader implements Closeable {
  public static final String NAME = "checkpoint";

  /** The version of the whole store's format. */
  public static final int VERSION = 1;

  static final String LABEL = "Warren store, format ";
  static final long OWNER = 0;
  static final long FIRST_RECORDS = 2L * Frame.PAGE;

  private static final Pattern FIRST_LINE = Pattern.compile(LABEL + "([1-9][0-9]{0,8})\n");

  private final DiskFile file;

  public CheckpointReader(Disk disk) throws IOException {
    this.file = disk.open(NAME);
  }

  /** Refuses a format that this release does not know. */
  public CheckpointHeader header() throws IOException {
    ByteBuffer start = ByteBuffer.allocate(64);
    file.read(0, start);
    Matcher label = FIRST_LINE.matcher(new String(start.array(), US_ASCII));
    if (!label.lookingAt()) {
      throw new DamageException(file.path(), 0, "it does not begin with the format's name");
    }
    if (Integer.parseInt(label.group(1)) > VERSION) {
      throw new IOException(
          "%s has format %s, from a newer Warren; this one reads up to format %d"
              .formatted(file.path(), label.group(1), VERSION));
    }
    try {
      return CheckpointHeader.read(new RecordReader(payload(Frame.PAGE, 0)));
    } catch (IllegalStateException e) {
      throw new DamageException(file.path(), Frame.PAGE, e);
    }
  }

  public void replay(RecordHandler handler) throws IOException {
    long offset = FIRST_RECORDS;
    for (long number = 1; ; number++) {
      byte[] payload = payload(offset, number);
      if (payload.length == 0) {
        return;
      }
      handler.applyAll(payload, file.path(), offset);
      offset += Frame.sizeOf(payload.length);
    }
  }

  private byte[] payload(long offset, long number) throws IOException {
    Frame frame = Frame.expect(file, offset, OWNER);
    if (frame.number() != number) {
      throw new DamageException(file.path(), offset, "a frame is out of order");
    }
    return frame.expectPayload(file, offset);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
