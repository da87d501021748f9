package io.warren.ra.link;

import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.session.DeathReason;

/**
 * A delivery that has to be settled once: in {@link Changes}, or by a method here. These return at
 * once and never fail. If the link has gone they do nothing, and the broker delivers it again.
 */
public interface Received {
  Message message();

  boolean redelivered();

  /** How many earlier deliveries were on record as failed when this one was made. */
  int failures();

  /** Records its number of failures without settling it. */
  void recordFailures(int failures);

  void acknowledge();

  /** Puts it back as if it had not been delivered. */
  void release();

  /** Puts it back under its queue's own delivery limit and retry delay. */
  void requeue();

  /** Records its number of failures and puts it back after a delay. */
  void retry(int failures, long delayMillis);

  /** Dead-letters or parks it, with these headers added. It is never dropped. */
  void deadLetter(DeathReason reason, FieldTable headers);
}
