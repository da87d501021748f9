package io.warren.broker.management.json;

import io.warren.broker.message.FieldTable;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object that is being written. */
public final class Fields extends LinkedHashMap<String, @Nullable Object> {
  private static final long serialVersionUID = 1L;

  public static Fields of(String name, @Nullable Object value) {
    return new Fields().and(name, value);
  }

  /** Adds a field. A field table becomes an object, and a timestamp its seconds. */
  public Fields and(String name, @Nullable Object value) {
    put(name, value instanceof FieldTable table ? plain(table.toJava()) : plain(value));
    return this;
  }

  public Fields andIfPresent(String name, @Nullable Object value) {
    return value == null ? this : and(name, value);
  }

  public Fields andAll(Fields more) {
    putAll(more);
    return this;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Instant time) {
      return time.getEpochSecond();
    } else if (value instanceof List<?> items) {
      return items.stream().map(Fields::plain).toList();
    } else if (value instanceof Map<?, ?> map && !(value instanceof Fields)) {
      Fields fields = new Fields();
      map.forEach((name, item) -> fields.and(name.toString(), item));
      return fields;
    }
    return value;
  }
}
