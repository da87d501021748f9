package io.warren.broker.engine;

import static io.warren.broker.engine.queue.QueueSettings.LONGEST_TIME;
import static io.warren.broker.engine.queue.QueueSettings.UNLIMITED;
import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.message.FieldValue;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import io.warren.broker.session.Access;

/** What is asked of a message on its way in, so that nothing later has to doubt it. */
final class PublishChecks {
  private PublishChecks() {}

  static void check(Message message, Access access, int maxMessageSize) {
    if (message.body().length > maxMessageSize) {
      throw PRECONDITION_FAILED.because(
          "message size %d is larger than configured max size %d"
              .formatted(message.body().length, maxMessageSize));
    }
    Names.checkLength("routing key", message.routingKey());
    MessageProperties properties = message.properties();
    String claimed = properties.get(Property.USER_ID);
    if (claimed != null && !claimed.equals(access.user()) && !access.mayImpersonate()) {
      throw PRECONDITION_FAILED.because(
          "user_id property set to '%s' but authenticated user was '%s'"
              .formatted(claimed, access.user()));
    }
    timeToLive(message);
    checkArray(properties, "CC");
    checkArray(properties, "BCC");
  }

  /** The {@code expiration} property in milliseconds, or {@code UNLIMITED}. */
  static long timeToLive(Message message) {
    String expiration = message.properties().get(Property.EXPIRATION);
    if (expiration == null) {
      return UNLIMITED;
    }
    long ttl;
    try {
      ttl = Long.parseLong(expiration);
    } catch (NumberFormatException e) {
      ttl = -1;
    }
    if (ttl < 0 || ttl > LONGEST_TIME) {
      throw PRECONDITION_FAILED.because(
          "invalid expiration '%s': expected milliseconds from 0 to %d"
              .formatted(expiration, LONGEST_TIME));
    }
    return ttl;
  }

  private static void checkArray(MessageProperties properties, String header) {
    FieldValue value = properties.header(header);
    if (value != null && value.tag() != 'A') {
      throw PRECONDITION_FAILED.because(
          "invalid message: the header " + header + " must be an array of routing keys");
    }
  }
}
