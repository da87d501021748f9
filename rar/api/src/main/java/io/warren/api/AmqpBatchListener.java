package io.warren.api;

import java.util.List;

/**
 * A message-driven bean that takes many messages in one transaction. The activation properties
 * {@code batchSize} and {@code batchWait} shape the batches.
 */
public interface AmqpBatchListener {
  /**
   * Handles one or more messages, in queue order, which are acknowledged together. If a batch of
   * several fails, its messages come again in smaller batches until the bad one is alone. Only a
   * message that fails alone spends an attempt.
   */
  void onMessages(List<AmqpMessage> messages);
}
