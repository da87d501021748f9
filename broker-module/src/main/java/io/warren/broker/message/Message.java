package io.warren.broker.message;

/**
 * A published message, shared by every queue that holds it. The body is not copied, and nobody may
 * change it.
 */
public record Message(
    String exchange, String routingKey, MessageProperties properties, byte[] body) {

  /** What the objects around a message's bytes take, roughly. */
  private static final int OVERHEAD = 144;

  public Message withProperties(MessageProperties replacement) {
    return new Message(exchange, routingKey, replacement, body);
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
