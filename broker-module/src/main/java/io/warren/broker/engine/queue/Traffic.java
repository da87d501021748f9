package io.warren.broker.engine.queue;

/** What has passed through a queue since the broker started. */
public final class Traffic {
  long published;
  long acknowledged;
  private long delivered;
  private long redelivered;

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

  /** Not counting automatic acknowledgement. */
  public long acknowledged() {
    return acknowledged;
  }
}
