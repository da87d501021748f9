package io.warren.ra.remote;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;

/** Converts between our types and the client library's, through the wire form that both know. */
final class ClientTypes {
  /** A content header's weight and body size, which come between its class and its properties. */
  private static final int PREAMBLE = Short.BYTES + Long.BYTES;

  private ClientTypes() {}

  static BasicProperties toClient(MessageProperties properties) {
    byte[] header = new byte[PREAMBLE + properties.wire().length];
    System.arraycopy(properties.wire(), 0, header, PREAMBLE, properties.wire().length);
    try {
      return new BasicProperties(new DataInputStream(new ByteArrayInputStream(header)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void publish(Channel channel, Message message, boolean mandatory) throws IOException {
    channel.basicPublish(
        message.exchange(),
        message.routingKey(),
        mandatory,
        toClient(message.properties()),
        message.body());
  }

  static Map<String, Object> toClient(FieldTable table) {
    return toClient(MessageProperties.NONE.with(Property.HEADERS, table)).getHeaders();
  }

  static MessageProperties fromClient(BasicProperties properties) throws IOException {
    byte[] header = properties.toFrame(0, 0).getPayload();
    return MessageProperties.trusted(
        Arrays.copyOfRange(header, Short.BYTES + PREAMBLE, header.length));
  }
}
