package io.warren.broker.store.format;

import java.io.IOException;

/** Data that was synced no longer reads as it was written. */
public final class DamageException extends IOException {
  private static final long serialVersionUID = 1L;

  public DamageException(String path, long offset, String problem) {
    super(
        "the store is damaged in %s at offset %d: %s. `warren check` can salvage the rest"
            .formatted(path, offset, problem));
  }
}
