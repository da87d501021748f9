package io.warren.broker.session;

import io.warren.broker.error.BrokerException;

/** What the engine tells the owner of a {@link Client}. */
public interface ClientListener {
  /** The engine has closed the client, for example because its virtual host was deleted. */
  void evicted(BrokerException cause);
}
