package io.warren.broker.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** What the broker says when it is asked for its version. */
public final class Version {
  public static final String WARREN = read();

  /** The RabbitMQ release that it behaves like. Clients turn features on by this number. */
  public static final String RABBITMQ = "4.2.0";

  private Version() {}

  private static String read() {
    try (InputStream in = requireNonNull(Version.class.getResourceAsStream("version.txt"))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
