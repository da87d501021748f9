package io.warren.broker.management.json;

import io.warren.broker.message.FieldTable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object that is being read. A field that is missing or of the wrong type gives an {@link
 * IllegalArgumentException} with its path, such as {@code queues[3].durable}. Null means absent.
 */
public final class JsonObject {
  private static final int MAX_NAME_BYTES = 255;

  private final String path;
  private final Map<?, ?> fields;

  JsonObject(String path, Map<?, ?> fields) {
    this.path = path;
    this.fields = fields;
  }

  public static JsonObject of(Map<String, ?> fields) {
    return new JsonObject("", fields);
  }

  public List<String> names() {
    return fields.keySet().stream().map(Object::toString).toList();
  }

  /** Refuses a near miss such as {@code autoDelete}, which would silently give the default. */
  public boolean has(String name) {
    if (!fields.containsKey(name)) {
      for (Object other : fields.keySet()) {
        if (letters(other.toString()).equalsIgnoreCase(letters(name))) {
          throw new IllegalArgumentException(pathOf(other.toString()) + " must be spelt " + name);
        }
      }
    }
    return fields.get(name) != null;
  }

  private static String letters(String name) {
    return name.replace("_", "").replace("-", "").replace(" ", "");
  }

  /** Refuses an object without this field, where no default would be safe. */
  public JsonObject require(String name, String what) {
    if (!has(name)) {
      throw expected(name, what);
    }
    return this;
  }

  /** Refuses any other field. */
  public void allowOnly(List<String> known) {
    for (String name : names()) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(pathOf(name) + " is unknown; the fields are " + known);
      }
    }
  }

  /** Whether the field is absent, or an empty array or object. */
  public boolean lacks(String name) {
    return !has(name) || List.of().equals(fields.get(name)) || Map.of().equals(fields.get(name));
  }

  /** Whether the field is an array that starts with an object. */
  public boolean holdsObjects(String name) {
    return fields.get(name) instanceof List<?> items
        && !items.isEmpty()
        && items.get(0) instanceof Map;
  }

  public String text(String name) {
    if (fields.get(name) instanceof String text) {
      return text;
    }
    throw expected(name, "a string");
  }

  public String text(String name, String absent) {
    return has(name) ? text(name) : absent;
  }

  /** A string that fits AMQP's names and keys. */
  public String shortText(String name) {
    String text = text(name);
    if (text.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
      throw expected(name, "at most " + MAX_NAME_BYTES + " bytes long");
    }
    return text;
  }

  public String shortText(String name, String absent) {
    return has(name) ? shortText(name) : absent;
  }

  /** One of the choices: the first if the field is absent. */
  public String oneOf(String name, String... choices) {
    String choice = text(name, choices[0]);
    if (!List.of(choices).contains(choice)) {
      throw expected(name, String.join(" or ", choices));
    }
    return choice;
  }

  /** A short string on one line that is not empty. */
  public String name(String field) {
    if (!shortText(field).matches("[^\\r\\n]+")) {
      throw expected(field, "a name on one line, not empty");
    }
    return text(field);
  }

  /** RabbitMQ's tools send booleans and numbers as strings too. */
  public boolean flag(String name, boolean absent) {
    return switch (String.valueOf(fields.get(name))) {
      case "true" -> true;
      case "false" -> false;
      default -> {
        if (has(name)) {
          throw expected(name, "true or false");
        }
        yield absent;
      }
    };
  }

  public long number(String name, long min, long max, long absent) {
    if (!has(name)) {
      return absent;
    }
    String digits = String.valueOf(fields.get(name)).replaceFirst("\\.0$", "");
    if (!digits.matches("-?\\d{1,18}")
        || Long.parseLong(digits) < min
        || Long.parseLong(digits) > max) {
      throw expected(
          name, "a whole number from " + min + (max < Long.MAX_VALUE ? " to " + max : ""));
    }
    return Long.parseLong(digits);
  }

  /** An array of strings, exactly as they are. */
  public List<String> texts(String name) {
    if (!array(name).stream().allMatch(String.class::isInstance)) {
      throw expected(name, "an array of strings");
    }
    return array(name).stream().map(String.class::cast).toList();
  }

  /** An array of strings, or one string with commas. */
  public List<String> words(String name) {
    List<String> words =
        fields.get(name) instanceof String text ? Arrays.asList(text.split(",", -1)) : texts(name);
    return words.stream().map(String::strip).filter(word -> !word.isEmpty()).distinct().toList();
  }

  /** A nested object. Erlang writes an empty one as an empty array. */
  public JsonObject object(String name) {
    if (lacks(name)) {
      return new JsonObject(pathOf(name), Map.of());
    } else if (fields.get(name) instanceof Map<?, ?> nested) {
      return new JsonObject(pathOf(name), nested);
    }
    throw expected(name, "an object");
  }

  public List<JsonObject> objects(String name) {
    List<JsonObject> objects = new ArrayList<>();
    for (Object item : array(name)) {
      if (!(item instanceof Map<?, ?> nested)) {
        throw expected(name, "an array of objects");
      }
      objects.add(new JsonObject(pathOf(name) + "[" + objects.size() + "]", nested));
    }
    return objects;
  }

  private List<?> array(String name) {
    if (!has(name)) {
      return List.of();
    } else if (fields.get(name) instanceof List<?> items) {
      return items;
    }
    throw expected(name, "an array");
  }

  public FieldTable table(String name) {
    JsonObject nested = object(name);
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    nested.fields.forEach((key, value) -> entries.put(key.toString(), value));
    return nested.located(() -> FieldTable.of(entries));
  }

  /** Builds something from this object, adding its path to a complaint that has none. */
  public <T extends @Nullable Object> T located(Supplier<T> builder) {
    try {
      return builder.get();
    } catch (IllegalArgumentException e) {
      if (path.isEmpty() || String.valueOf(e.getMessage()).startsWith(path + ".")) {
        throw e;
      }
      throw new IllegalArgumentException(path + ": " + e.getMessage(), e);
    }
  }

  /** A complaint about a field. It does not quote the value, which may be a secret. */
  public IllegalArgumentException expected(String name, String what) {
    return new IllegalArgumentException(
        pathOf(name) + (has(name) ? " must be " : " is missing; it must be ") + what);
  }

  private String pathOf(String name) {
    return path.isEmpty() ? name : path + "." + name;
  }
}
