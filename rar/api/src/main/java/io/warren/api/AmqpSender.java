package io.warren.api;

import java.time.Duration;

/**
 * Sends messages. In a transaction they leave when it commits; outside one, a call returns once its
 * message is on disk. Failures are {@link AmqpException}s.
 */
public interface AmqpSender {
  /**
   * Sends a message straight to a queue.
   *
   * @throws UnroutableMessageException if there is no such queue
   */
  default void send(String queue, AmqpMessage message) {
    publish("", queue, message);
  }

  /**
   * Publishes a message to an exchange.
   *
   * @throws UnroutableMessageException if it would reach no queue
   */
  default void publish(String exchange, String routingKey, AmqpMessage message) {
    publish(exchange, routingKey, message, IfUnroutable.FAIL);
  }

  /** Publishes a message to an exchange, saying what happens if it would reach no queue. */
  void publish(String exchange, String routingKey, AmqpMessage message, IfUnroutable ifUnroutable);

  /**
   * Answers a request at its {@linkplain AmqpMessage#replyTo reply address}, under its correlation
   * id, or its message id if it has none. The reply is discarded if the requester has gone.
   *
   * @throws AmqpException if the request has no reply address
   */
  default void reply(AmqpMessage request, AmqpMessage reply) {
    String address =
        request
            .replyTo()
            .orElseThrow(() -> new AmqpException("Cannot reply: the request has no reply-to"));
    AmqpMessage.Builder answer = reply.toBuilder();
    request.correlationId().or(request::messageId).ifPresent(answer::correlationId);
    publish("", address, answer.build(), IfUnroutable.DISCARD);
  }

  /** Like {@link #request(String, String, AmqpMessage, Duration)}, straight to a queue. */
  default AmqpMessage request(String queue, AmqpMessage request, Duration timeout) {
    return request("", queue, request, timeout);
  }

  /**
   * Publishes a request and waits for its reply. The request leaves at once, even in a transaction,
   * and a rollback does not take it back. Unless it has a time to live of its own, it expires with
   * the timeout.
   *
   * @throws AmqpTimeoutException if no reply comes in time
   * @throws UnroutableMessageException if the request would reach no queue
   */
  AmqpMessage request(String exchange, String routingKey, AmqpMessage request, Duration timeout);
}
