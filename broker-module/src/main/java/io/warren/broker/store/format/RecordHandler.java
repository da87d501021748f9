package io.warren.broker.store.format;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Applies stored records during recovery. */
public interface RecordHandler {
  /** Reads one record and applies it. */
  void apply(RecordReader in);

  /** Applies every record of a payload, and says where it came from if one makes no sense. */
  default void applyAll(byte[] payload, String path, long offset) throws IOException {
    try {
      for (RecordReader in = new RecordReader(payload); in.hasMore(); ) {
        apply(in);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (RuntimeException e) {
      throw new DamageException(path, offset, e);
    }
  }
}
