package io.warren.broker.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values of settings. A refusal says what was expected. */
public final class Values {
  private static final Pattern QUANTITY =
      Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?)\\s*([a-z%]*)");

  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  private Values() {}

  public static Function<String, Integer> number(int min, int max) {
    return text -> {
      long value = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
      if (value < min || value > max) {
        throw expected("a whole number from " + min + " to " + max);
      }
      return (int) value;
    };
  }

  static Integer port(String text) {
    return number(0, 65_535).apply(text);
  }

  /**
   * Bytes, within bounds that are themselves written as sizes. A bound in % allows shares of the
   * heap.
   */
  public static Function<String, Long> size(String min, String max) {
    return text -> {
      boolean ofHeap = max.endsWith("%");
      long value = bytes(text, ofHeap);
      if (value < bytes(min, ofHeap) || value > bytes(max, ofHeap)) {
        throw expected("a size from " + min + " to " + max);
      }
      return value;
    };
  }

  private static long bytes(String text, boolean ofHeap) {
    Matcher quantity = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
    String unit = quantity.matches() ? quantity.group(2) : "?";
    if (!unit.matches("b?|[kmgt]i?b?") && !(ofHeap && unit.equals("%"))) {
      throw expected(
          "a size such as 512KiB, 64MiB or 2GB" + (ofHeap ? ", or a share such as 20%" : ""));
    }
    if (unit.equals("%")) {
      return times(quantity.group(1), Runtime.getRuntime().maxMemory() / 100);
    }
    int power = unit.isEmpty() ? 0 : "bkmgt".indexOf(unit.charAt(0));
    return times(quantity.group(1), (long) Math.pow(unit.matches(".b") ? 1000 : 1024, power));
  }

  public static Duration duration(String text) {
    Matcher quantity = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
    Long unit = quantity.matches() ? MILLIS.get(quantity.group(2)) : null;
    Duration value;
    try {
      value =
          unit != null
              ? Duration.ofMillis(times(quantity.group(1), unit))
              : text.equals("0") ? Duration.ZERO : Duration.parse(text);
    } catch (DateTimeParseException e) {
      throw expected("a duration with its unit, such as 500ms, 30s, 5m, 2h or 1d");
    }
    if (value.isNegative() || value.toDays() > 3650) {
      throw expected("a duration from 0 to 3650d");
    }
    return value;
  }

  /** Saturates, so that a huge number fails the range check instead of wrapping around. */
  private static long times(String number, long unit) {
    return new BigDecimal(number)
        .multiply(BigDecimal.valueOf(unit))
        .min(BigDecimal.valueOf(Long.MAX_VALUE))
        .longValue();
  }

  /** No shell expands {@code ~} in a property or a descriptor, so it is done here. */
  static Path path(String text) {
    String expanded =
        text.matches("~([/\\\\].*)?") ? System.getProperty("user.home") + text.substring(1) : text;
    return Path.of(expanded).toAbsolutePath().normalize();
  }

  static InetAddress address(String text) {
    try {
      return InetAddress.getByName(text);
    } catch (UnknownHostException e) {
      throw expected("an IP address or a known host name");
    }
  }

  static String name(String text) {
    if (text.getBytes(UTF_8).length > 255) {
      throw expected("a name of at most 255 bytes");
    }
    return text;
  }

  static List<String> names(String text) {
    List<String> names = Arrays.stream(text.split(",", -1)).map(String::strip).distinct().toList();
    if (names.stream().anyMatch(name -> name.isEmpty() || name.getBytes(UTF_8).length > 255)) {
      throw expected("names of 1 to 255 bytes, separated by commas");
    }
    return names;
  }

  /** A constant of an enum, written in lower case with hyphens. */
  static <E extends Enum<E>> Function<String, E> choice(E[] choices) {
    List<String> names =
        Arrays.stream(choices)
            .map(choice -> choice.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    return text -> {
      int index = names.indexOf(text.toLowerCase(Locale.ROOT).replace('_', '-'));
      if (index < 0) {
        throw expected(String.join(" or ", names));
      }
      return choices[index];
    };
  }

  public static Boolean flag(String text) {
    if (!text.matches("(?i)true|false")) {
      throw expected("true or false");
    }
    return Boolean.valueOf(text);
  }

  private static IllegalArgumentException expected(String what) {
    return new IllegalArgumentException("expected " + what);
  }
}
