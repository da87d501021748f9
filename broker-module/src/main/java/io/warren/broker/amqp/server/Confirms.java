package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.codec.Method.BASIC_ACK;
import static io.warren.broker.amqp.codec.Method.BASIC_NACK;

/** Numbers a channel's publishes, and confirms each run of like outcomes with one frame. */
final class Confirms {
  private final Replies replies;
  private long published;
  private long batched;
  private long confirmed;
  private boolean accepting = true;

  Confirms(Replies replies) {
    this.replies = replies;
  }

  /** Adds the next publish, and returns true if it starts a batch, which has to be ended. */
  boolean add(boolean accepted) {
    boolean first = published == batched;
    if (accepted != accepting) {
      endBatch();
      accepting = accepted;
    }
    published++;
    return first;
  }

  void endBatch() {
    if (published == batched) {
      return;
    }
    long last = published;
    boolean multiple = last - batched > 1;
    boolean accepted = accepting;
    batched = last;
    replies.sendWhenDurable(
        () -> {
          // A nack's requeue bit is the next in the same octet, and stays clear.
          replies.frame(accepted ? BASIC_ACK : BASIC_NACK).int64(last).bit(multiple).end();
          confirmed = last;
        });
  }

  long unconfirmed() {
    return published - confirmed;
  }
}
