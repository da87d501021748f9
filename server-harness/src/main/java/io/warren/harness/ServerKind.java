package io.warren.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Locale;

/** The servers that Warren supports. */
public enum ServerKind {
  PAYARA,
  WILDFLY;

  /** The one that the system property {@code server} names. */
  public static ServerKind selected() {
    String name = requireNonNull(System.getProperty("server"), "set -Dserver=payara or wildfly");
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  /** A stock server, not yet started, in an emptied directory under {@code target/servers}. */
  public AppServer create(String name) throws IOException {
    Path directory = Path.of("target", "servers", name + "-" + this);
    return switch (this) {
      case PAYARA -> new PayaraMicro(directory);
      case WILDFLY -> new WildFly(directory);
    };
  }

  /** Payara Micro's jar or WildFly's home, as the build fetched it. Shared, so never change it. */
  public Path distribution() throws IOException {
    try (InputStream path = ServerKind.class.getResourceAsStream(this + ".path")) {
      return Path.of(new String(requireNonNull(path).readAllBytes(), UTF_8).strip());
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
