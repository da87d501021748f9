package io.warren.broker;

import io.warren.broker.amqp.server.Connections;
import io.warren.broker.session.Gateway;
import io.warren.broker.settings.Settings;
import java.net.URI;

/** A running broker. */
public final class Broker implements AutoCloseable {
  private final Settings settings;
  private final Gateway gateway;

  private Broker(Settings settings) {
    this.settings = settings;
    this.gateway = openEngine();
  }

  /**
   * Opens the data directory, recovers what it holds, and listens.
   *
   * @throws StartupException if the directory or a port cannot be used
   */
  public static Broker start(Settings settings) {
    return new Broker(settings);
  }

  /** Starts a broker for a test: on free ports, with data that {@link #close} deletes. */
  public static Broker startTemporary() {
    return startTemporary(Settings.defaults());
  }

  /** Like {@link #startTemporary()}, with these settings. */
  public static Broker startTemporary(Settings settings) {
    return start(settings.withFreePorts());
  }

  private static Gateway openEngine() {
    throw new UnsupportedOperationException("the engine is not plugged in");
  }

  /** The AMQP port that it listens on. */
  public int port() {
    return settings.get(Settings.PORT);
  }

  /** Where a client on this machine connects, such as {@code amqp://127.0.0.1:5672}. */
  public URI uri() {
    return URI.create("amqp://127.0.0.1:" + port());
  }

  /** The way into the engine for code in this process. */
  public Gateway gateway() {
    return gateway;
  }

  /** The AMQP connections, to be used on the engine thread. */
  @SuppressWarnings("DoNotCallSuggester")
  public Connections connections() {
    throw new UnsupportedOperationException("the server is not plugged in");
  }

  public Settings settings() {
    return settings;
  }

  /** Closes the connections and the store, and ends every thread. Repeating it is harmless. */
  @Override
  public void close() {}
}
