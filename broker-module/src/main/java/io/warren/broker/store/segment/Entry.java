package io.warren.broker.store.segment;

import io.warren.broker.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * A message's place in one lane. Entries exist for what is in memory and for what has been taken; a
 * backlog on disk has none.
 */
public final class Entry {
  /** What an entry and its slot take on the heap, roughly. */
  static final int WEIGHT = 88;

  private final Lane lane;
  private final long sequence;
  private final long expiresAt;
  private final int bodySize;
  private final boolean persistent;

  @Nullable Message message;
  boolean taken;
  boolean outOfTurn;

  private boolean redelivered;
  private int failures;
  private long notBefore;

  Entry(Lane lane, long sequence, boolean persistent, long expiresAt, int bodySize) {
    this.lane = lane;
    this.sequence = sequence;
    this.persistent = persistent;
    this.expiresAt = expiresAt;
    this.bodySize = bodySize;
  }

  public Lane lane() {
    return lane;
  }

  public long sequence() {
    return sequence;
  }

  /** Whether it outlives a restart: a persistent message in a durable queue. */
  public boolean persistent() {
    return persistent;
  }

  public long expiresAt() {
    return expiresAt;
  }

  /** Whether it expires before a message ahead of it, so that watching the head would miss it. */
  public boolean expiresOutOfTurn() {
    return outOfTurn;
  }

  public int bodySize() {
    return bodySize;
  }

  public boolean isTaken() {
    return taken;
  }

  public boolean redelivered() {
    return redelivered || failures > 0 || lane.wasDeliveredBeforeRestart(sequence);
  }

  public void markRedelivered() {
    redelivered = true;
  }

  public int failures() {
    return failures;
  }

  /** When its retry delay ends. */
  public long notBefore() {
    return notBefore;
  }

  /** The entry must be taken. This pins it, so that checkpoints find the numbers. */
  public void recordFailures(int count, long retryAt) {
    failures = count;
    notBefore = retryAt;
    lane.pin(this);
  }

  int weight() {
    return message == null ? 0 : WEIGHT + message.weight();
  }
}
