package io.warren.broker.session;

/** Why publishers have to wait, if they do. */
public enum Pressure {
  NONE,
  /** The disk is catching up. It passes in moments, and clients are not told. */
  LOG_BUSY,
  /** The disk is nearly full. It lasts until space is freed, and publishers are told. */
  LOW_DISK
}
