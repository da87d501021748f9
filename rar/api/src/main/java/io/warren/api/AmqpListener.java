package io.warren.api;

/**
 * A message-driven bean that takes one message at a time.
 *
 * <pre>{@code
 * @MessageDriven(activationConfig =
 *     @ActivationConfigProperty(propertyName = "queue", propertyValue = "orders"))
 * public class Shipping implements AmqpListener {
 *   public void onMessage(AmqpMessage message) {
 *     ship(message.body(Order.class));
 *   }
 * }
 * }</pre>
 */
public interface AmqpListener {
  /**
   * Handles a message. It is acknowledged when the container's transaction commits or, without one,
   * when this method returns. After a rollback or an exception it is tried again, and dead-lettered
   * when its attempts are used up.
   *
   * @throws RejectMessageException to dead-letter the message without another attempt
   */
  void onMessage(AmqpMessage message);
}
