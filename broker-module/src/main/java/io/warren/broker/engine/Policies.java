package io.warren.broker.engine;

import io.warren.broker.message.FieldTable;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;

/**
 * What an operator imposes on queues and exchanges, in the form of valid arguments, such as {@code
 * x-message-ttl} and {@code alternate-exchange}.
 */
public interface Policies {
  Policies NONE = new Policies() {};

  /** Whether a queue that is declared without a type becomes a quorum queue, if it can be one. */
  default boolean prefersQuorumQueues(String virtualHost) {
    return false;
  }

  default FieldTable forQueue(String virtualHost, QueueDefinition queue) {
    return FieldTable.EMPTY;
  }

  default FieldTable forExchange(String virtualHost, ExchangeDefinition exchange) {
    return FieldTable.EMPTY;
  }
}
