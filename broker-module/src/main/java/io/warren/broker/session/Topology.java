package io.warren.broker.session;

/**
 * Declares and deletes exchanges, queues and bindings by RabbitMQ's rules. Where AMQP allows it, an
 * empty queue name means the queue last declared through this object.
 */
public interface Topology {
  void declareExchange(ExchangeDefinition exchange);

  /** A passive declare. */
  void checkExchange(String name);

  void deleteExchange(String name, boolean ifUnused);

  QueueStatus declareQueue(QueueDefinition queue);

  /** A passive declare. */
  QueueStatus checkQueue(String name);

  /** Returns how many ready messages went with the queue. */
  long deleteQueue(String name, boolean ifUnused, boolean ifEmpty);

  /** Removes the ready messages and returns how many they were. */
  long purgeQueue(String name);

  void bind(BindingDefinition binding);

  void unbind(BindingDefinition binding);
}
