package io.warren.broker.store.format;

import io.warren.broker.store.disk.DiskFile;
import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An intact frame in a file that may be damaged. */
public record FoundFrame(long offset, Frame frame, byte[] payload) {
  /** The first from an offset on whose header is wanted. Every frame starts on a page. */
  public static @Nullable FoundFrame search(DiskFile file, long from, Predicate<Frame> wanted)
      throws IOException {
    for (long offset = from, size = file.size(); offset < size; offset += Frame.PAGE) {
      try {
        Frame frame = Frame.at(file, offset);
        byte[] payload = frame != null && wanted.test(frame) ? frame.payload(file, offset) : null;
        if (frame != null && payload != null) {
          return new FoundFrame(offset, frame, payload);
        }
      } catch (IOException e) {
        // A sector that cannot be read is damage like any other, which the caller sees as a gap.
      }
    }
    return null;
  }

  public long end() {
    return offset + frame.size();
  }
}
