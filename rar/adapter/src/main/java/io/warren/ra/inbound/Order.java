package io.warren.ra.inbound;

import io.warren.broker.message.Message;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Which messages have to wait for each other. */
record Order(Kind kind, String header) {
  enum Kind {
    NONE,
    QUEUE,
    ROUTING_KEY,
    HEADER
  }

  static Order parse(String text) {
    String prefix = "header:";
    if (text.regionMatches(true, 0, prefix, 0, prefix.length())
        && text.length() > prefix.length()) {
      return new Order(Kind.HEADER, text.substring(prefix.length()).strip());
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "none" -> new Order(Kind.NONE, "");
      case "queue" -> new Order(Kind.QUEUE, "");
      case "routing-key" -> new Order(Kind.ROUTING_KEY, "");
      default ->
          throw new IllegalArgumentException("expected none, queue, routing-key or header:NAME");
    };
  }

  boolean isRequested() {
    return kind != Kind.NONE;
  }

  /** Messages with equal keys go one after another. One with no key waits for nothing. */
  @Nullable Object keyOf(Message message) {
    return switch (kind) {
      case NONE -> null;
      case QUEUE -> kind;
      case ROUTING_KEY -> message.routingKey();
      case HEADER -> message.properties().header(header);
    };
  }
}
