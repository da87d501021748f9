package io.warren.api;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A borrowed connection, for one thread at a time. Sends and receives belong to the current
 * transaction, which may outlast the connection. Changes of topology never do: they are on disk
 * when the call returns.
 */
public interface AmqpConnection extends AmqpSender, AutoCloseable {
  /**
   * Takes the next message from a queue, waiting for one up to the timeout, which may be zero. In a
   * transaction, a rollback puts it back; outside one, it is gone from the queue on return.
   */
  Optional<AmqpMessage> receive(String queue, Duration timeout);

  /**
   * Runs work whose sends and receives on this connection take effect together, with one sync, or
   * not at all if it throws. If the connection is in a transaction already, the work is part of it.
   */
  void inTransaction(Runnable work);

  /** Creates a queue, or checks that the existing one is declared the same way. */
  QueueInfo declare(AmqpQueue queue);

  /** Creates an exchange, or checks that the existing one is declared the same way. */
  void declare(AmqpExchange exchange);

  /** Creates a private queue that is deleted when this connection closes, and returns its name. */
  String declareTemporaryQueue();

  /** The state of a queue, if it exists. */
  Optional<QueueInfo> findQueue(String name);

  /** Routes an exchange's messages that match the key to a queue. */
  default void bind(String queue, String exchange, String bindingKey) {
    bind(queue, exchange, bindingKey, Map.of());
  }

  /** Binds a queue with arguments, such as those that a headers exchange matches. */
  void bind(String queue, String exchange, String bindingKey, Map<String, ?> arguments);

  /** Removes a binding that has no arguments. */
  default void unbind(String queue, String exchange, String bindingKey) {
    unbind(queue, exchange, bindingKey, Map.of());
  }

  /** Removes the binding with this key and these arguments. */
  void unbind(String queue, String exchange, String bindingKey, Map<String, ?> arguments);

  /** Routes the source exchange's messages that match to another exchange. */
  void bindExchange(String destination, String source, String bindingKey, Map<String, ?> arguments);

  /** Removes a binding between exchanges. */
  void unbindExchange(
      String destination, String source, String bindingKey, Map<String, ?> arguments);

  /** Removes a queue's ready messages and returns how many they were. */
  long purgeQueue(String name);

  /** Deletes a queue, if it exists, and returns how many ready messages went with it. */
  long deleteQueue(String name);

  /** Deletes an exchange and its bindings, if it exists. */
  void deleteExchange(String name);

  /** Returns the connection to its pool. Repeating it is harmless. */
  @Override
  void close();
}
