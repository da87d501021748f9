package io.warren.broker.engine;

import io.warren.broker.engine.QueueTools.Hop;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.routing.Destination;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.message.FieldValue;
import io.warren.broker.message.Message;
import io.warren.broker.message.Property;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Finds the queues that a message reaches, each once, through any chain or loop of exchanges. */
final class Routes {
  private final VirtualHost host;
  private final List<Destination> reached = new ArrayList<>();
  private long search;

  Routes(VirtualHost host) {
    this.host = host;
  }

  /** The strings in a header that is an array, such as {@code CC}. */
  static List<String> keysIn(Message message, String header) {
    FieldValue value = message.properties().header(header);
    List<FieldValue> items = value == null ? null : value.asArray();
    return items == null
        ? List.of()
        : items.stream().map(FieldValue::asString).filter(Objects::nonNull).toList();
  }

  /** Returns a list that the caller may keep and change. */
  List<Queue> find(Exchange first, Message message) {
    List<String> moreKeys = moreKeys(message);
    List<Queue> queues = new ArrayList<>(1);
    search++;
    reached.add(first);
    for (int i = 0; i < reached.size(); i++) {
      Destination destination = reached.get(i);
      if (destination.visit(search)) {
        if (destination instanceof Exchange exchange) {
          passThrough(exchange, message, moreKeys);
        } else {
          queues.add((Queue) destination);
        }
      }
    }
    reached.clear();
    return queues;
  }

  /** The same walk as {@link #find}, which records each step. It is for operators, not traffic. */
  List<Hop> trace(Exchange first, Message message) {
    List<Hop> hops = new ArrayList<>();
    search++;
    reached.add(first);
    for (int i = 0; i < reached.size(); i++) {
      if (reached.get(i) instanceof Exchange exchange && exchange.visit(search)) {
        int before = reached.size();
        passThrough(exchange, message, moreKeys(message));
        for (Destination next : reached.subList(before, reached.size())) {
          hops.add(new Hop(exchange.name(), next.name(), next instanceof Queue));
        }
      }
    }
    reached.clear();
    return hops.stream().distinct().toList();
  }

  private static List<String> moreKeys(Message message) {
    if (!message.properties().has(Property.HEADERS)) {
      return List.of();
    }
    List<String> keys = new ArrayList<>(keysIn(message, "CC"));
    keys.addAll(keysIn(message, "BCC"));
    return keys;
  }

  private void passThrough(Exchange exchange, Message message, List<String> moreKeys) {
    if (exchange.delays() && Delays.delayOf(message) > 0) {
      reached.add(Objects.requireNonNull(host.delayQueue(exchange)));
      return;
    }
    int before = reached.size();
    match(exchange, message.routingKey(), message);
    for (int i = 0; i < moreKeys.size(); i++) {
      match(exchange, moreKeys.get(i), message);
    }
    String alternateName = exchange.alternate();
    // As in RabbitMQ, the default exchange cannot be an alternate.
    if (reached.size() == before && alternateName != null && !alternateName.isEmpty()) {
      Exchange alternate = host.exchange(alternateName);
      if (alternate != null) {
        reached.add(alternate);
      }
    }
  }

  private void match(Exchange exchange, String key, Message message) {
    if (!exchange.name().isEmpty()) {
      exchange.match(key, message.properties(), reached);
      return;
    }
    Queue queue = host.queue(key);
    if (queue == null) {
      queue = host.replyQueues.get(key);
    }
    if (queue != null) {
      reached.add(queue);
    }
  }
}
