package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.codec.Method.BASIC_RETURN;

import io.warren.broker.error.BrokerException;
import io.warren.broker.error.ReplyCode;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;

/**
 * What the {@link Extension} says to a request.
 *
 * @param durable whether it waits until everything before it is on disk
 */
record Answer(ReplyCode code, String text, FieldTable headers, byte[] body, boolean durable) {
  static final Answer OK = of(FieldTable.EMPTY);

  static Answer of(FieldTable headers) {
    return new Answer(ReplyCode.REPLY_SUCCESS, "OK", headers, new byte[0], true);
  }

  static Answer refusing(BrokerException cause) {
    return new Answer(
        cause.code(), String.valueOf(cause.getMessage()), FieldTable.EMPTY, new byte[0], false);
  }

  Answer with(String header, String value) {
    return new Answer(code, text, headers.with(header, value), body, durable);
  }

  Answer withBody(byte[] content) {
    return new Answer(code, text, headers, content, durable);
  }

  Answer atOnce() {
    return new Answer(code, text, headers, body, false);
  }

  void send(Replies replies, String operation) {
    Runnable frames =
        () ->
            replies
                .frame(BASIC_RETURN)
                .uint16(code.number())
                .replyText(text)
                .shortString(Extension.EXCHANGE)
                .shortString(operation)
                .end(MessageProperties.NONE.with(Property.HEADERS, headers), body);
    if (durable) {
      replies.sendWhenDurable(body.length, frames);
    } else {
      replies.send(frames);
    }
  }
}
