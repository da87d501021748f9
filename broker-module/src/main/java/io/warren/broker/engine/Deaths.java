package io.warren.broker.engine;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.FieldValue;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import io.warren.broker.session.DeathReason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A message's history of dead-lettering, in RabbitMQ's {@code x-death} headers. */
final class Deaths {
  private static final String HEADER = "x-death";

  private Deaths() {}

  /** The message with one more death on record, and without its expiration. */
  static Message record(Message message, String queue, DeathReason reason, long now) {
    List<FieldTable> history = new ArrayList<>(history(message));
    Map<String, Object> headers = new LinkedHashMap<>();
    if (history.isEmpty()) {
      describe(headers, "x-first-death-", message, queue, reason);
    }
    describe(headers, "x-last-death-", message, queue, reason);
    FieldTable earlier =
        history.stream()
            .filter(
                each ->
                    queue.equals(text(each, "queue"))
                        && reason.label().equals(text(each, "reason")))
            .findFirst()
            .orElse(null);
    history.remove(earlier);
    history.add(
        0,
        earlier == null
            ? firstDeath(message, queue, reason, now)
            : earlier.with("count", count(earlier) + 1));
    headers.put(HEADER, history);
    MessageProperties properties = message.properties();
    return new Message(
        message.exchange(),
        message.routingKey(),
        properties
            .with(Property.EXPIRATION, null)
            .with(Property.HEADERS, properties.headers().withAll(FieldTable.of(headers))),
        message.body(),
        true);
  }

  private static FieldTable firstDeath(
      Message message, String queue, DeathReason reason, long now) {
    List<String> keys = new ArrayList<>(List.of(message.routingKey()));
    keys.addAll(Routes.keysIn(message, "CC"));
    Map<String, Object> death = new LinkedHashMap<>();
    death.put("count", 1L);
    describe(death, "", message, queue, reason);
    death.put("time", Instant.ofEpochMilli(now));
    death.put("routing-keys", keys);
    String expiration = message.properties().get(Property.EXPIRATION);
    if (expiration != null) {
      death.put("original-expiration", expiration);
    }
    return FieldTable.of(death);
  }

  private static void describe(
      Map<String, Object> fields,
      String prefix,
      Message message,
      String queue,
      DeathReason reason) {
    fields.put(prefix + "reason", reason.label());
    fields.put(prefix + "queue", queue);
    fields.put(prefix + "exchange", message.exchange());
  }

  /** With a dead-letter key, only that key routes. */
  static Message readdress(Message message, String exchange, @Nullable String key) {
    MessageProperties properties = message.properties();
    if (key != null) {
      properties =
          properties.with(Property.HEADERS, properties.headers().without("CC").without("BCC"));
    }
    return new Message(
        exchange, key == null ? message.routingKey() : key, properties, message.body(), true);
  }

  /** The targets in which the message has died since a consumer last had a say. */
  static List<Queue> loopingQueues(Message message, List<Queue> targets) {
    Set<String> names = new HashSet<>();
    for (FieldTable death : history(message)) {
      String reason = text(death, "reason");
      if (reason.equals(DeathReason.REJECTED.label())
          || reason.equals(DeathReason.DELIVERY_LIMIT.label())) {
        break;
      }
      names.add(text(death, "queue"));
    }
    return targets.stream().filter(queue -> names.contains(queue.name())).toList();
  }

  /** The queue that the message last died in, or null if it never has. */
  static @Nullable String lastQueue(Message message) {
    List<FieldTable> history = history(message);
    return history.isEmpty() ? null : text(history.get(0), "queue");
  }

  /** The message as it was addressed before its last death, with a clean record. */
  static Message revive(Message message) {
    FieldTable headers = message.properties().headers();
    for (String name : headers.entries().keySet()) {
      if (name.matches(
          "x-death|x-(first|last)-death-.*|x-parked-reason|x-warren-(attempts|exception)")) {
        headers = headers.without(name);
      }
    }
    MessageProperties properties = message.properties().with(Property.HEADERS, headers);
    List<FieldTable> history = history(message);
    if (history.isEmpty()) {
      return new Message(message.exchange(), message.routingKey(), properties, message.body());
    }
    FieldTable last = history.get(0);
    List<FieldValue> keys = Objects.requireNonNull(field(last, "routing-keys").asArray());
    return new Message(text(last, "exchange"), keys.get(0).toString(), properties, message.body());
  }

  /** Latest first. A history that a client sent is not believed. */
  private static List<FieldTable> history(Message message) {
    FieldValue header = message.deadLettered() ? message.properties().header(HEADER) : null;
    List<FieldValue> deaths = header == null ? null : header.asArray();
    return deaths == null
        ? List.of()
        : deaths.stream().map(FieldValue::asTable).filter(Objects::nonNull).toList();
  }

  private static long count(FieldTable death) {
    return Objects.requireNonNull(field(death, "count").asInteger());
  }

  private static String text(FieldTable death, String name) {
    return field(death, name).toString();
  }

  private static FieldValue field(FieldTable death, String name) {
    return Objects.requireNonNull(death.get(name));
  }
}
