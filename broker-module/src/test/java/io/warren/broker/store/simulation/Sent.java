package io.warren.broker.store.simulation;

import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A message that the simulation published. Its body follows from its number and size.
 *
 * @param id its message id, which is another's number if it is a duplicate
 * @param lifetime its time to live, or its delay; 0 for neither
 */
record Sent(int number, int id, int size, boolean persistent, int priority, long lifetime) {
  Message toMessage(String exchange, String key, boolean delayed) {
    MessageProperties properties =
        (persistent ? MessageProperties.PERSISTENT : MessageProperties.NONE)
            .with(Property.MESSAGE_ID, "m" + id)
            .with(Property.PRIORITY, priority);
    if (lifetime > 0) {
      properties =
          delayed
              ? properties.withHeader("x-delay", lifetime)
              : properties.with(Property.EXPIRATION, Long.toString(lifetime));
    }
    return new Message(exchange, key, properties, body(number, size));
  }

  /** Also checks that the body is whole. */
  static int numberOf(Message message) {
    int number = ByteBuffer.wrap(message.body()).getInt();
    if (!Arrays.equals(message.body(), body(number, message.body().length))) {
      throw new AssertionError("the body of message " + number + " is altered");
    }
    return number;
  }

  private static byte[] body(int number, int size) {
    byte[] body = new byte[size];
    Arrays.fill(body, (byte) (number + size));
    return ByteBuffer.wrap(body).putInt(number).array();
  }
}
