package io.warren.api;

/**
 * A message was not sent, because it would have reached no queue.
 *
 * @see IfUnroutable
 */
public final class UnroutableMessageException extends AmqpException {
  private static final long serialVersionUID = 1L;

  public UnroutableMessageException(String exchange, String routingKey) {
    super(
        exchange.isEmpty()
            ? "There is no queue '" + routingKey + "'"
            : "Exchange '" + exchange + "' routes the key '" + routingKey + "' to no queue");
  }
}
