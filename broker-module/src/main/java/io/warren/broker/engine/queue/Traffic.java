package io.warren.broker.engine.queue;

/** What has passed through a queue since the broker started. */
public final class Traffic {
  long published;
  long acknowledged;
  private long delivered;
  private long redelivered;
  private long deadLettered;

  /** Adds another queue's counts to these. */
  public Traffic add(Traffic other) {
    published += other.published;
    acknowledged += other.acknowledged;
    delivered += other.delivered;
    redelivered += other.redelivered;
    deadLettered += other.deadLettered;
    return this;
  }

  public void countDeadLetter() {
    deadLettered++;
  }

  public void countDelivery(boolean again) {
    delivered++;
    redelivered += again ? 1 : 0;
  }

  public long published() {
    return published;
  }

  public long delivered() {
    return delivered;
  }

  public long redelivered() {
    return redelivered;
  }

  /** Parked messages included. */
  public long deadLettered() {
    return deadLettered;
  }

  /** Not counting automatic acknowledgement. */
  public long acknowledged() {
    return acknowledged;
  }
}
