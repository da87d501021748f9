package io.warren.broker.message;

/**
 * A published message, shared by every queue that holds it. The body is not copied, and nobody may
 * change it.
 *
 * @param deadLettered whether its {@code x-death} header is the broker's own, not a publisher's
 */
public record Message(
    String exchange,
    String routingKey,
    MessageProperties properties,
    byte[] body,
    boolean deadLettered) {

  /** What the objects around a message's bytes take, roughly. */
  private static final int OVERHEAD = 144;

  public Message(String exchange, String routingKey, MessageProperties properties, byte[] body) {
    this(exchange, routingKey, properties, body, false);
  }

  public Message withProperties(MessageProperties replacement) {
    return new Message(exchange, routingKey, replacement, body, deadLettered);
  }

  /** The message as consumers, and publishers it is returned to, may see it. */
  public Message withoutBcc() {
    return properties.header("BCC") == null
        ? this
        : withProperties(properties.with(Property.HEADERS, properties.headers().without("BCC")));
  }

  /** An estimate of the heap that it occupies, in bytes. */
  public int weight() {
    return OVERHEAD + routingKey.length() + properties.wire().length + body.length;
  }
}
