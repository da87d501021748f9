package io.warren.broker.store.format;

import java.io.IOException;

/** Data that was synced no longer reads as it was written. */
public final class DamageException extends IOException {
  private static final long serialVersionUID = 1L;

  private final String finding;

  public DamageException(String path, long offset, String problem) {
    this("%s at offset %d: %s".formatted(path, offset, problem));
  }

  /** The frame is intact, but a record in it makes no sense. */
  public DamageException(String path, long offset, RuntimeException cause) {
    this(path, offset, "a record cannot be applied (" + cause + ")");
    initCause(cause);
  }

  private DamageException(String finding) {
    super("the store is damaged in " + finding + ". `warren check` can salvage the rest");
    this.finding = finding;
  }

  /** The file, the offset and the problem. */
  public String finding() {
    return finding;
  }
}
