package io.warren.api;

/**
 * The source of pooled connections to the broker.
 *
 * <pre>{@code
 * @Resource(lookup = AmqpConnectionFactory.DEFAULT)
 * AmqpConnectionFactory warren;
 *
 * void place(Order order) {
 *   warren.sender().send("orders", AmqpMessage.ofJson(order));
 * }
 * }</pre>
 */
public interface AmqpConnectionFactory {
  /** The JNDI name of the factory that comes with the adapter. */
  String DEFAULT = "java:global/warren/ConnectionFactory";

  /** Borrows a connection, which joins the caller's JTA transaction if there is one. */
  AmqpConnection connect();

  /**
   * A sender that needs no opening or closing. It may be kept and shared between threads: each call
   * joins the transaction of the thread that makes it.
   */
  default AmqpSender sender() {
    return new BorrowingSender(this);
  }
}
