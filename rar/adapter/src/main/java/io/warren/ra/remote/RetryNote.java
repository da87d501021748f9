package io.warren.ra.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.warren.broker.message.FieldTable;
import io.warren.broker.message.FieldValue;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A message with its number of failures. On the way round a retry queue these travel in a header,
 * along with whatever RabbitMQ would change or act on, so that the bean sees the message as it was.
 */
record RetryNote(Message message, int failures) {
  /** How often a quorum queue has had the message back. */
  static final String RETURNS = "x-delivery-count";

  private static final String HEADER = "x-warren-retry";
  private static final Pattern RABBITS_OWN =
      Pattern.compile("CC|x-death|x-(first|last)-death-.*|x-(delivery|acquired)-count");

  /** The copy that goes to a retry queue. */
  Message copyFor(String queue, String retryQueue, long delayMillis) {
    MessageProperties properties = message.properties();
    FieldTable note =
        FieldTable.EMPTY
            .with("queue", queue)
            .with("failures", failures)
            .with("exchange", message.exchange())
            .with("routing-key", message.routingKey())
            .with("expiration", properties.get(Property.EXPIRATION))
            .with("headers", select(properties.headers(), true));
    FieldTable headers = select(properties.headers(), false).with(HEADER, note);
    return Detours.copy(message, "", retryQueue, headers, Long.toString(delayMillis));
  }

  /** Undoes {@link #copyFor}. A message without a note for this queue has not failed in it. */
  static RetryNote read(String queue, Message delivered) {
    MessageProperties properties = delivered.properties();
    FieldValue header = properties.header(HEADER);
    FieldTable note = header == null ? null : header.asTable();
    if (note == null || !queue.equals(name(note, "queue"))) {
      return new RetryNote(delivered, 0);
    }
    FieldTable headers =
        select(properties.headers(), false)
            .without(HEADER)
            .withAll(requireNonNullElse(field(note, "headers").asTable(), FieldTable.EMPTY));
    FieldValue returns = properties.header(RETURNS);
    headers = returns == null ? headers.without(RETURNS) : headers.with(RETURNS, returns);
    Message original =
        new Message(
            requireNonNullElse(name(note, "exchange"), delivered.exchange()),
            requireNonNullElse(name(note, "routing-key"), delivered.routingKey()),
            properties
                .with(Property.HEADERS, headers)
                .with(Property.EXPIRATION, name(note, "expiration")),
            delivered.body());
    long failures = requireNonNullElse(field(note, "failures").asInteger(), 0L);
    return new RetryNote(original, (int) Math.max(0, Math.min(failures, Integer.MAX_VALUE - 2)));
  }

  /** The headers that RabbitMQ writes or routes by, or all the others. */
  static FieldTable select(FieldTable headers, boolean rabbitsOwn) {
    Map<String, FieldValue> entries = new LinkedHashMap<>(headers.entries());
    entries.keySet().removeIf(name -> RABBITS_OWN.matcher(name).matches() != rabbitsOwn);
    return FieldTable.of(entries);
  }

  private static FieldValue field(FieldTable note, String name) {
    return requireNonNullElse(note.get(name), FieldValue.VOID);
  }

  /** Any publisher can write the header, so nothing in it is taken on trust. */
  private static @Nullable String name(FieldTable note, String name) {
    String text = field(note, name).asString();
    return text == null || text.getBytes(UTF_8).length > 255 ? null : text;
  }
}
