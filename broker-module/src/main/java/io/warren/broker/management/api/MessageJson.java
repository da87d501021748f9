package io.warren.broker.management.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.management.json.Fields;
import io.warren.broker.management.json.JsonObject;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Messages in the JSON of {@code publish} and {@code get}.
 *
 * @param base64 whether even a payload of valid UTF-8 is given in Base64
 * @param truncate how many bytes of a payload are given at most
 */
record MessageJson(boolean base64, int truncate) {
  private static final Pattern WHITESPACE = Pattern.compile("\\s");

  /** The format that a request's {@code encoding} and {@code truncate} ask for. */
  static MessageJson askedBy(JsonObject options) {
    return new MessageJson(
        options.oneOf("encoding", "auto", "base64").equals("base64"),
        (int) options.number("truncate", 0, Integer.MAX_VALUE, Integer.MAX_VALUE));
  }

  Fields write(Message stored) {
    Message message = stored.withoutBcc();
    Fields properties = new Fields();
    for (Property<?> property : Property.ALL) {
      if (message.properties().has(property)) {
        properties.and(jsonName(property), message.properties().get(property));
      }
    }
    byte[] body = message.body();
    byte[] shown = body.length > truncate ? Arrays.copyOf(body, truncate) : body;
    String text = base64 ? null : text(shown, shown.length == body.length);
    return Fields.of("payload_bytes", body.length)
        .and("exchange", message.exchange())
        .and("routing_key", message.routingKey())
        .and("properties", properties)
        .and("payload", text != null ? text : Base64.getEncoder().encodeToString(shown))
        .and("payload_encoding", text != null ? "string" : "base64");
  }

  /** Null unless the bytes are UTF-8. Text that was cut may end in part of a character. */
  private static @Nullable String text(byte[] bytes, boolean whole) {
    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean malformed = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, whole).isError();
    return malformed ? null : text.flip().toString();
  }

  static Message read(String exchange, JsonObject json) {
    return read(exchange, json, List.of(json.text("payload"))).get(0);
  }

  /** Messages that differ only in their payloads. */
  static List<Message> read(String exchange, JsonObject json, List<String> payloads) {
    String key = json.shortText("routing_key");
    MessageProperties properties = properties(json.object("properties"));
    boolean base64 = json.oneOf("payload_encoding", "string", "base64").equals("base64");
    return payloads.stream()
        .map(payload -> base64 ? decode(payload) : payload.getBytes(UTF_8))
        .map(body -> new Message(exchange, key, properties, body))
        .toList();
  }

  private static byte[] decode(String payload) {
    try {
      return Base64.getDecoder().decode(WHITESPACE.matcher(payload).replaceAll(""));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("payload must be Base64", e);
    }
  }

  @SuppressWarnings("unchecked") // Every property not singled out here is text.
  private static MessageProperties properties(JsonObject json) {
    List<String> known = Property.ALL.stream().map(MessageJson::jsonName).toList();
    json.allowOnly(known);
    MessageProperties properties = MessageProperties.NONE;
    for (String name : json.names()) {
      Property<?> property = Property.ALL.get(known.indexOf(name));
      if (!json.has(name)) {
        continue;
      }
      if (property == Property.HEADERS) {
        properties = properties.with(Property.HEADERS, json.table(name));
      } else if (property == Property.TIMESTAMP) {
        long seconds = json.number(name, 0, Instant.MAX.getEpochSecond(), 0);
        properties = properties.with(Property.TIMESTAMP, Instant.ofEpochSecond(seconds));
      } else if (property == Property.DELIVERY_MODE || property == Property.PRIORITY) {
        properties =
            properties.with((Property<Integer>) property, (int) json.number(name, 0, 255, 0));
      } else {
        properties = properties.with((Property<String>) property, json.shortText(name));
      }
    }
    return properties;
  }

  private static String jsonName(Property<?> property) {
    return property.toString().replace('-', '_');
  }
}
