package io.warren.api;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Deep, unmodifiable copies of headers and arguments. */
final class Fields {
  private static final int MAX_NESTING = 64;

  private Fields() {}

  static Map<String, @Nullable Object> copyOf(Map<String, ? extends @Nullable Object> fields) {
    return fields.isEmpty() ? Collections.emptyMap() : copyOf(fields, 1);
  }

  static Map<String, @Nullable Object> with(
      Map<String, @Nullable Object> fields, String name, Object value) {
    Map<String, @Nullable Object> changed = new LinkedHashMap<>(fields);
    changed.put(name, value);
    return changed;
  }

  private static Map<String, @Nullable Object> copyOf(Map<?, ?> fields, int depth) {
    Map<String, @Nullable Object> copy = new LinkedHashMap<>();
    fields.forEach((name, value) -> copy.put(name.toString(), copyValue(value, depth)));
    return Collections.unmodifiableMap(copy);
  }

  @SuppressWarnings("JavaUtilDate") // java.sql.Date refuses toInstant().
  private static @Nullable Object copyValue(@Nullable Object value, int depth) {
    if (depth > MAX_NESTING) {
      throw new IllegalArgumentException("Maps and lists nest deeper than " + MAX_NESTING);
    } else if (value instanceof Map<?, ?> map) {
      return copyOf(map, depth + 1);
    } else if (value instanceof Collection<?> items) {
      List<@Nullable Object> copy = new ArrayList<>();
      items.forEach(item -> copy.add(copyValue(item, depth + 1)));
      return Collections.unmodifiableList(copy);
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    } else if (value instanceof Date date) {
      return Instant.ofEpochMilli(date.getTime());
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof CharSequence || value instanceof UUID) {
      return value.toString();
    }
    return value;
  }
}
