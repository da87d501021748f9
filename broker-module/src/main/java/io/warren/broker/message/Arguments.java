package io.warren.broker.message;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.error.BrokerException;
import java.util.Collection;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads the arguments of a declaration, and refuses one of the wrong type or range by name.
 *
 * @param subject what they belong to, such as {@code queue 'q' in vhost '/'}
 */
public record Arguments(FieldTable table, String subject) {
  public long integer(String name, long least, long most, long absent) {
    FieldValue value = table.get(name);
    if (value == null) {
      return absent;
    }
    Long number = value.asInteger();
    if (number == null) {
      throw wrongType(name, "an integer", value);
    }
    if (number < least || number > most) {
      throw invalid(name, "expected %d to %d, got %d".formatted(least, most, number));
    }
    return number;
  }

  /** An integer or a fraction. */
  public double number(String name, double least, double most, double absent) {
    FieldValue value = table.get(name);
    if (value == null) {
      return absent;
    }
    if (!(value.toJava() instanceof Number number)) {
      throw wrongType(name, "a number", value);
    }
    if (!(number.doubleValue() >= least && number.doubleValue() <= most)) {
      throw invalid(name, "expected %s to %s, got %s".formatted(least, most, number));
    }
    return number.doubleValue();
  }

  public boolean flag(String name) {
    FieldValue value = table.get(name);
    if (value == null) {
      return false;
    }
    Boolean flag = value.asBoolean();
    if (flag == null) {
      throw wrongType(name, "a boolean", value);
    }
    return flag;
  }

  /** A string short enough to be a name or a key. */
  public @Nullable String text(String name) {
    FieldValue value = table.get(name);
    if (value == null) {
      return null;
    }
    String text = value.asString();
    if (text == null) {
      throw wrongType(name, "a string", value);
    }
    if (text.getBytes(UTF_8).length > 255) {
      throw invalid(name, "it is longer than 255 bytes");
    }
    return text;
  }

  public @Nullable String choice(String name, Collection<String> choices) {
    String text = text(name);
    if (text != null && !choices.contains(text)) {
      throw invalid(name, "expected one of %s, got '%s'".formatted(new TreeSet<>(choices), text));
    }
    return text;
  }

  public BrokerException invalid(String name, String problem) {
    return PRECONDITION_FAILED.because(
        "invalid arg '%s' for %s: %s".formatted(name, subject, problem));
  }

  private BrokerException wrongType(String name, String expected, FieldValue value) {
    return invalid(
        name, "expected %s, got '%s' of field type %s".formatted(expected, value, value.tag()));
  }
}
