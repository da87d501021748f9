package io.warren.ra.link;

import static io.warren.broker.message.Property.APP_ID;
import static io.warren.broker.message.Property.CONTENT_ENCODING;
import static io.warren.broker.message.Property.CONTENT_TYPE;
import static io.warren.broker.message.Property.CORRELATION_ID;
import static io.warren.broker.message.Property.EXPIRATION;
import static io.warren.broker.message.Property.HEADERS;
import static io.warren.broker.message.Property.MESSAGE_ID;
import static io.warren.broker.message.Property.PRIORITY;
import static io.warren.broker.message.Property.REPLY_TO;
import static io.warren.broker.message.Property.TIMESTAMP;
import static io.warren.broker.message.Property.TYPE;
import static io.warren.broker.message.Property.USER_ID;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.api.AmqpMessage;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import java.time.Duration;
import java.util.Optional;

/** Translates between the application's messages and the broker's. */
public final class Messages {
  private static final int MAX_NAME_BYTES = 255;

  private Messages() {}

  /**
   * The message in wire form.
   *
   * @throws IllegalArgumentException if AMQP cannot carry a name, property or header
   */
  public static Message toWire(String exchange, String routingKey, AmqpMessage message) {
    MessageProperties out =
        message.persistent() ? MessageProperties.PERSISTENT : MessageProperties.NONE;
    out = with(out, CONTENT_TYPE, message.contentType());
    out = with(out, CONTENT_ENCODING, message.contentEncoding());
    out = with(out, CORRELATION_ID, message.correlationId());
    out = with(out, REPLY_TO, message.replyTo());
    out = with(out, EXPIRATION, message.timeToLive().map(ttl -> Long.toString(ttl.toMillis())));
    out = with(out, MESSAGE_ID, message.messageId());
    out = with(out, TIMESTAMP, message.timestamp());
    out = with(out, TYPE, message.type());
    out = with(out, USER_ID, message.userId());
    out = with(out, APP_ID, message.appId());
    if (message.priority() != 0) {
      out = out.with(PRIORITY, message.priority());
    }
    if (!message.headers().isEmpty()) {
      out = out.with(HEADERS, FieldTable.of(message.headers()));
    }
    return new Message(
        name("An exchange's name", exchange),
        name("A routing key", routingKey),
        out,
        message.bytes());
  }

  private static <T> MessageProperties with(
      MessageProperties properties, Property<T> property, Optional<T> value) {
    return value.isPresent() ? properties.with(property, value.get()) : properties;
  }

  /** The message as an application sees it, after this many failed deliveries. */
  public static AmqpMessage fromWire(Received received, int failures) {
    Message message = received.message();
    MessageProperties in = message.properties();
    AmqpMessage.Builder out =
        AmqpMessage.builder()
            .bytes(message.body())
            .contentType(in.get(CONTENT_TYPE))
            .contentEncoding(in.get(CONTENT_ENCODING))
            .correlationId(in.get(CORRELATION_ID))
            .replyTo(in.get(REPLY_TO))
            .messageId(in.get(MESSAGE_ID))
            .timestamp(in.get(TIMESTAMP))
            .type(in.get(TYPE))
            .userId(in.get(USER_ID))
            .appId(in.get(APP_ID))
            .priority(in.priority())
            .persistent(in.persistent())
            .deliveredAs(
                message.exchange(),
                message.routingKey(),
                failures + 1,
                received.redelivered() || failures > 0);
    String expiration = in.get(EXPIRATION);
    if (expiration != null) {
      out.timeToLive(Duration.ofMillis(Long.parseLong(expiration)));
    }
    if (in.has(HEADERS)) {
      out.headers(in.headers().toJava());
    }
    return out.build();
  }

  /** Returns a name if AMQP can carry it, as the wire would have made sure. */
  public static String name(String what, String name) {
    if (name.length() * 3L > MAX_NAME_BYTES && name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
      throw new IllegalArgumentException(
          what + " is limited to " + MAX_NAME_BYTES + " bytes: " + name.substring(0, 40) + "...");
    }
    return name;
  }
}
