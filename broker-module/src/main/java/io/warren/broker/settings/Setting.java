package io.warren.broker.settings;

import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * The definition of one setting. Flags, adapter properties and the reference page derive from it.
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {
  /** How a value is written. */
  public enum Type {
    TEXT,
    LIST,
    BOOLEAN,
    NUMBER,
    PORT,
    SIZE,
    DURATION,
    PATH,
    ADDRESS
  }

  private final String name;
  private final Type type;
  private final String defaultText;
  private final String description;
  private final boolean secret;
  private final Function<String, T> parser;

  /** The parser refuses with an {@link IllegalArgumentException} that says what it expects. */
  Setting(
      String name, Type type, Function<String, T> parser, String defaultText, String description) {
    this(name, type, parser, defaultText, description, false);
  }

  private Setting(
      String name,
      Type type,
      Function<String, T> parser,
      String defaultText,
      String description,
      boolean secret) {
    this.name = name;
    this.type = type;
    this.parser = parser;
    this.defaultText = defaultText;
    this.description = description;
    this.secret = secret;
  }

  static Setting<InetAddress> address(String name, String defaultText, String description) {
    return new Setting<>(name, Type.ADDRESS, Values::address, defaultText, description);
  }

  static Setting<Integer> port(String name, String defaultText, String description) {
    return new Setting<>(name, Type.PORT, Values::port, defaultText, description);
  }

  static Setting<Path> path(String name, String defaultText, String description) {
    return new Setting<>(name, Type.PATH, Values::path, defaultText, description);
  }

  static Setting<List<String>> names(String name, String defaultText, String description) {
    return new Setting<>(name, Type.LIST, Values::names, defaultText, description);
  }

  static Setting<Duration> duration(String name, String defaultText, String description) {
    return new Setting<>(name, Type.DURATION, Values::duration, defaultText, description);
  }

  static Setting<Boolean> flag(String name, String defaultText, String description) {
    return new Setting<>(name, Type.BOOLEAN, Values::flag, defaultText, description);
  }

  static Setting<Optional<Path>> optionalPath(String name, String description) {
    return optional(name, Type.PATH, Values::path, description);
  }

  static Setting<Optional<String>> password(String name, String description) {
    return Setting.<String>optional(name, Type.TEXT, text -> text, description).asSecret();
  }

  /** A setting with no default. */
  static <T> Setting<Optional<T>> optional(
      String name, Type type, Function<String, T> parser, String description) {
    return new Setting<>(
        name,
        type,
        text -> Optional.of(text).filter(t -> !t.isEmpty()).map(parser),
        "",
        description);
  }

  /** This setting, with a value that is never shown. */
  Setting<T> asSecret() {
    return new Setting<>(name, type, parser, defaultText, description, true);
  }

  /** Such as {@code data-dir}. */
  public String name() {
    return name;
  }

  /** Such as {@code warren.data-dir}. */
  public String systemProperty() {
    return "warren." + name;
  }

  /** Such as {@code WARREN_DATA_DIR}. */
  public String environmentVariable() {
    return "WARREN_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  public Type type() {
    return type;
  }

  /** The default as a user would write it; empty if there is none. */
  public String defaultText() {
    return defaultText;
  }

  public String description() {
    return description;
  }

  /** Whether the value must stay out of logs, errors and listings. */
  public boolean secret() {
    return secret;
  }

  T parse(String text, String source) {
    try {
      return parser.apply(secret ? text : text.strip());
    } catch (IllegalArgumentException e) {
      String shown = secret ? "" : " '" + text + "'";
      throw new SettingException("Bad value" + shown + " for " + source + ": " + e.getMessage());
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
