package io.warren.extension.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;

/** The scripts among this package's resources. */
final class Templates {
  private Templates() {}

  static String read(String name) throws IOException {
    try (InputStream text = Templates.class.getResourceAsStream(name)) {
      return new String(requireNonNull(text, name).readAllBytes(), UTF_8);
    }
  }
}
