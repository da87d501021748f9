package io.warren.broker.session;

/** A user's presence in one virtual host, like an AMQP connection. It owns exclusive queues. */
public interface Client {
  Session openSession(SessionListener listener);

  /** Closes its sessions and deletes its exclusive queues. Repeating it is harmless. */
  void close();
}
