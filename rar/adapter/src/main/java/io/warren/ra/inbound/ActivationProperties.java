package io.warren.ra.inbound;

import io.warren.broker.message.FieldTable;
import io.warren.broker.settings.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads activation properties. A refusal is an {@link IllegalArgumentException} that names one. */
final class ActivationProperties {
  private final Map<String, String> given;

  ActivationProperties(Map<String, String> given) {
    this.given = given;
  }

  boolean has(String name) {
    return !given.getOrDefault(name, "").isBlank();
  }

  <T> T get(String name, Object fallback, Function<String, T> parser) {
    String text = has(name) ? given.getOrDefault(name, "").strip() : fallback.toString();
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Bad value '" + text + "' for activation property " + name + ": " + e.getMessage(), e);
    }
  }

  /** Refuses any of these properties, which would have no effect. */
  void forbid(String why, String... names) {
    for (String name : names) {
      if (has(name)) {
        throw new IllegalArgumentException("Activation property " + name + " " + why);
      }
    }
  }

  boolean flag(String name, boolean fallback) {
    return get(name, fallback, Values::flag);
  }

  int number(String name, int fallback, int min, int max) {
    return get(name, fallback, Values.number(min, max));
  }

  double decimal(String name, double fallback, int min, int max) {
    return get(
        name,
        fallback,
        text -> {
          double value = text.matches("\\d+|\\d*\\.\\d+") ? Double.parseDouble(text) : -1;
          if (value < min || value > max) {
            throw new IllegalArgumentException("expected a number from " + min + " to " + max);
          }
          return value;
        });
  }

  Duration duration(String name, String fallback) {
    return get(name, fallback, text -> Values.duration(text.matches("\\d+") ? text + "ms" : text));
  }

  /** Reads {@code name=value, name=value}. */
  FieldTable table(String name) {
    return get(name, "", ActivationProperties::parseTable);
  }

  private static FieldTable parseTable(String text) {
    Map<String, Object> entries = new LinkedHashMap<>();
    for (String entry : split(text)) {
      int equals = entry.indexOf('=');
      if (equals < 1) {
        throw new IllegalArgumentException("expected name=value pairs, separated by commas");
      }
      String name = entry.substring(0, equals).strip();
      if (entries.put(name, typed(entry.substring(equals + 1).strip())) != null) {
        throw new IllegalArgumentException(name + " is given twice");
      }
    }
    return FieldTable.of(entries);
  }

  private static Object typed(String value) {
    if (value.matches("-?\\d{1,18}")) {
      return Long.parseLong(value);
    } else if (value.matches("-?\\d+\\.\\d+")) {
      return Double.parseDouble(value);
    } else if (value.matches("(?i)true|false")) {
      return Boolean.parseBoolean(value);
    }
    return unquoted(value);
  }

  static String unquoted(String value) {
    return value.matches("(?s)'.*'") ? value.substring(1, value.length() - 1) : value;
  }

  /** Splits at the commas that are outside single quotes, and drops blank items. */
  static List<String> split(String text) {
    List<String> items = new ArrayList<>();
    boolean quoted = false;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      quoted ^= text.charAt(i) == '\'';
      if (text.charAt(i) == ',' && !quoted) {
        items.add(text.substring(start, i));
        start = i + 1;
      }
    }
    if (quoted) {
      throw new IllegalArgumentException("a quote is not closed");
    }
    items.add(text.substring(start));
    return items.stream().map(String::strip).filter(item -> !item.isEmpty()).toList();
  }
}
