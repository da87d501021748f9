package io.warren.broker.session;

import io.warren.broker.error.BrokerException;

/** What the engine tells the owner of a {@link Session}. */
public interface SessionListener {
  /**
   * Whether the owner has room for another delivery. Having said no, it calls {@link
   * Session#resume} when it has.
   */
  boolean canReceive();

  void deliver(String consumerTag, Delivery delivery);

  /** The consumer's queue was deleted. */
  void cancelled(String consumerTag);

  /** The engine has closed the session, for example because an acknowledgement timed out. */
  void closed(BrokerException cause);
}
