package io.warren.broker.engine.queue;

import io.warren.broker.message.Message;
import io.warren.broker.session.DeathReason;

/** What a queue needs from the virtual host around it. */
public interface QueueHost {
  /** When a message that arrives now expires. */
  long expiryOf(Queue queue, Message message);

  /** The queue has given up a message, which may have somewhere else to go. */
  void died(Queue queue, Message message, DeathReason reason);

  /** Whether {@link #died} would do anything, and so is worth reading the message for. */
  boolean mourns(Queue queue, DeathReason reason);

  /** The queue has lost its last consumer, or lain unused too long, and asks to be deleted. */
  void abandoned(Queue queue);
}
