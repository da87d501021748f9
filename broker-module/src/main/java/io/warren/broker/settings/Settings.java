package io.warren.broker.settings;

import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A value for every setting. Each value is checked as it is given. */
public final class Settings {
  public static final Setting<InetAddress> BIND_ADDRESS =
      Setting.address(
          "bind-address", "127.0.0.1", "The address to listen on. 0.0.0.0 means every interface.");

  public static final Setting<Integer> PORT =
      Setting.port("port", "5672", "The AMQP port. 0 takes a free one.");

  public static final Setting<Path> DATA_DIR =
      Setting.path(
          "data-dir",
          "~/.warren/data",
          "Where messages and definitions are kept. Only one broker can use it at a time.");

  public static final Setting<List<String>> VIRTUAL_HOSTS =
      Setting.names(
          "virtual-hosts", "/", "The virtual hosts to create at start, separated by commas.");

  public static final Setting<Long> MEMORY_BUDGET =
      new Setting<>(
          "memory-budget",
          Setting.Type.SIZE,
          Values.size("4MiB", "90%"),
          "20%",
          "The memory for messages and network buffers, as a size or a share of the maximum heap.");

  public static final Setting<Long> MAX_MESSAGE_SIZE =
      new Setting<>(
          "max-message-size",
          Setting.Type.SIZE,
          Values.size("1", "512MiB"),
          "16MiB",
          "The largest message body that is accepted.");

  public static final Setting<Long> DISK_FREE_LIMIT =
      new Setting<>(
          "disk-free-limit",
          Setting.Type.SIZE,
          Values.size("0", "1000TiB"),
          "128MiB",
          "Publishers are blocked while the data directory's disk has less free space than this.");

  public static final Setting<Duration> ACKNOWLEDGEMENT_TIMEOUT =
      Setting.duration(
          "acknowledgement-timeout",
          "30m",
          "A channel that leaves a delivery unacknowledged this long is closed. 0 means never.");

  public static final Setting<Integer> MAX_CONNECTIONS =
      new Setting<>(
          "max-connections",
          Setting.Type.NUMBER,
          Values.number(1, 1_000_000),
          "4096",
          "How many AMQP connections may be open at once.");

  public static final Setting<Integer> MAX_CHANNELS =
      new Setting<>(
          "max-channels",
          Setting.Type.NUMBER,
          Values.number(1, 65_535),
          "2047",
          "How many channels one connection may have open.");

  public static final Setting<Duration> HEARTBEAT =
      Setting.duration(
          "heartbeat",
          "60s",
          "The heartbeat interval proposed to clients, which have the last word. 0 proposes none.");

  public static final Setting<Duration> HANDSHAKE_TIMEOUT =
      Setting.duration(
          "handshake-timeout",
          "10s",
          "How long a client may take from connecting to opening a virtual host. 0 means for ever.");

  public static final Setting<Duration> STALL_TIMEOUT =
      Setting.duration(
          "stall-timeout",
          "10s",
          "A connection that stalls this long on memory that others wait for is closed. 0 means never.");

  public static final Setting<String> DEFAULT_USER =
      new Setting<>(
          "default-user",
          Setting.Type.TEXT,
          Values::name,
          "guest",
          "The administrator who is created in a new data directory.");

  public static final Setting<Optional<String>> DEFAULT_PASSWORD =
      Setting.password(
          "default-password",
          "That user's first password. Only guest can do without, and then has the password guest.");

  public static final Setting<Optional<Path>> DEFINITIONS =
      Setting.optionalPath(
          "definitions", "A definitions file in RabbitMQ's format, imported at every start.");

  public static final Setting<Boolean> HTTP_ENABLED =
      Setting.flag(
          "http-enabled",
          "true",
          "Whether to serve the management API, the console and the metrics.");

  public static final Setting<InetAddress> HTTP_BIND_ADDRESS =
      Setting.address(
          "http-bind-address", "127.0.0.1", "The address on which HTTP and HTTPS listen.");

  public static final Setting<Integer> HTTP_PORT =
      Setting.port("http-port", "15672", "The HTTP port. 0 takes a free one.");

  public static final Setting<Integer> HTTPS_PORT =
      Setting.port("https-port", "15671", "The HTTPS port, open if the broker has a certificate.");

  public static final Setting<List<String>> HTTP_HOSTS =
      Setting.names(
          "http-hosts",
          "localhost",
          "The host names by which HTTP may be reached, besides localhost and IP addresses.");

  public static final Setting<Boolean> PUBLIC_METRICS =
      Setting.flag(
          "public-metrics",
          "false",
          "Whether /metrics, which shows the names of queues, can be read without a login.");

  public static final Setting<Integer> TLS_PORT =
      Setting.port(
          "tls-port", "5671", "The port for AMQP over TLS, open if the broker has a certificate.");

  public static final Setting<Optional<Path>> TLS_CERTIFICATE =
      Setting.optionalPath(
          "tls-certificate", "A PEM file with the broker's certificate, followed by its chain.");

  public static final Setting<Optional<Path>> TLS_KEY =
      Setting.optionalPath(
          "tls-key",
          "A PEM file with its private key, unless the certificate's file holds that too.");

  public static final Setting<Optional<Path>> TLS_KEY_STORE =
      Setting.optionalPath(
          "tls-key-store",
          "A PKCS#12 or JKS file with the broker's key and certificate, in place of PEM files.");

  public static final Setting<Optional<String>> TLS_PASSWORD =
      Setting.password(
          "tls-password", "The password of the key store, or of an encrypted PEM key.");

  public static final Setting<Optional<Path>> TLS_TRUSTED_CERTIFICATES =
      Setting.optionalPath(
          "tls-trusted-certificates",
          "A PEM file with the authorities whose client certificates are accepted.");

  public static final Setting<ClientCertificates> TLS_CLIENT_CERTIFICATES =
      new Setting<>(
          "tls-client-certificates",
          Setting.Type.TEXT,
          Values.choice(ClientCertificates.values()),
          "optional",
          "Whether a client certificate is optional or required.");

  public static final Setting<LoginName> TLS_LOGIN_NAME =
      new Setting<>(
          "tls-login-name",
          Setting.Type.TEXT,
          Values.choice(LoginName.values()),
          "distinguished-name",
          "The user of an EXTERNAL login: the certificate's distinguished-name or common-name.");

  public static final Setting<Boolean> TLS_ONLY =
      Setting.flag(
          "tls-only",
          "true",
          "If the broker has a certificate, the ports without TLS listen on loopback only.");

  public static final Setting<Optional<List<BrokerAddress>>> REMOTE_ADDRESSES =
      Setting.optional(
              "remote-addresses",
              Setting.Type.TEXT,
              BrokerAddress::parseAll,
              "The amqp:// or amqps:// addresses of a broker that the adapter uses, in place of starting one.")
          .asSecret();

  public static final Setting<Optional<Path>> REMOTE_TRUSTED_CERTIFICATES =
      Setting.optional(
          "remote-trusted-certificates",
          Setting.Type.PATH,
          Values::path,
          "A PEM file with the authorities that vouch for that broker, in place of the JVM's.");

  public static final Setting<Boolean> REQUIRE_XA =
      new Setting<>(
          "require-xa",
          Setting.Type.BOOLEAN,
          Values::flag,
          "false",
          "Whether the adapter refuses a remote broker that cannot prepare, such as RabbitMQ.");

  /** The values of {@link #TLS_CLIENT_CERTIFICATES}. */
  public enum ClientCertificates {
    OPTIONAL,
    REQUIRED
  }

  /** The values of {@link #TLS_LOGIN_NAME}. */
  public enum LoginName {
    DISTINGUISHED_NAME,
    COMMON_NAME
  }

  /** Every setting, in the order of the reference page. */
  public static final List<Setting<?>> ALL =
      List.of(
          BIND_ADDRESS,
          PORT,
          DATA_DIR,
          VIRTUAL_HOSTS,
          MEMORY_BUDGET,
          MAX_MESSAGE_SIZE,
          DISK_FREE_LIMIT,
          ACKNOWLEDGEMENT_TIMEOUT,
          MAX_CONNECTIONS,
          MAX_CHANNELS,
          HEARTBEAT,
          HANDSHAKE_TIMEOUT,
          STALL_TIMEOUT,
          DEFAULT_USER,
          DEFAULT_PASSWORD,
          DEFINITIONS,
          HTTP_ENABLED,
          HTTP_BIND_ADDRESS,
          HTTP_PORT,
          HTTPS_PORT,
          HTTP_HOSTS,
          PUBLIC_METRICS,
          TLS_PORT,
          TLS_CERTIFICATE,
          TLS_KEY,
          TLS_KEY_STORE,
          TLS_PASSWORD,
          TLS_TRUSTED_CERTIFICATES,
          TLS_CLIENT_CERTIFICATES,
          TLS_LOGIN_NAME,
          TLS_ONLY,
          REMOTE_ADDRESSES,
          REMOTE_TRUSTED_CERTIFICATES,
          REQUIRE_XA);

  private final Map<Setting<?>, String> given;

  private Settings(Map<Setting<?>, String> given) {
    this.given = Map.copyOf(given);
  }

  /** The defaults alone, whatever the system properties and the environment say. */
  public static Settings defaults() {
    return new Settings(Map.of());
  }

  /**
   * Takes each setting from the first of: these values, by {@linkplain Setting#name name}; a system
   * property; an environment variable; its default. A blank value counts as absent.
   *
   * @throws SettingException if a name is unknown or a value does not fit
   */
  public static Settings resolve(Map<String, String> explicit) {
    return resolve(explicit, System.getProperties(), System.getenv());
  }

  static Settings resolve(
      Map<String, String> explicit, Properties system, Map<String, String> environment) {
    Map<String, String> properties =
        system.stringPropertyNames().stream()
            .collect(Collectors.toMap(name -> name, name -> system.getProperty(name, "")));
    Map<Setting<?>, String> given = new HashMap<>();
    take(given, "setting", "", explicit, Setting::name);
    take(given, "system property", "warren.", properties, Setting::systemProperty);
    take(given, "environment variable", "WARREN_", environment, Setting::environmentVariable);
    return new Settings(given);
  }

  private static void take(
      Map<Setting<?>, String> given,
      String kind,
      String prefix,
      Map<String, String> source,
      Function<Setting<?>, String> spelling) {
    source.forEach(
        (name, text) -> {
          if (Spelling.isOurs(name, text, prefix)) {
            Setting<?> setting = Spelling.find(kind, name, spelling);
            if (!text.isBlank() && given.putIfAbsent(setting, text) == null) {
              setting.parse(text, kind + " " + name);
            }
          }
        });
  }

  /**
   * These settings with one changed. The value is a number, a path, a duration, or text as a user
   * would write it, such as {@code "64MiB"}.
   *
   * @throws SettingException if the value does not fit
   */
  public Settings with(Setting<?> setting, Object value) {
    String text = value.toString();
    Map<Setting<?>, String> changed = new HashMap<>(given);
    if (text.isBlank()) {
      changed.remove(setting);
    } else {
      setting.parse(text, "setting " + setting);
      changed.put(setting, text);
    }
    return new Settings(changed);
  }

  /** These settings with a free port in place of every default port. */
  public Settings withFreePorts() {
    Settings free = this;
    for (Setting<?> setting : ALL) {
      if (setting.type() == Setting.Type.PORT
          && !isGiven(setting)
          && !setting.defaultText().isEmpty()) {
        free = free.with(setting, 0);
      }
    }
    return free;
  }

  /** Parses the value anew, so keep the result. */
  public <T> T get(Setting<T> setting) {
    return setting.parse(text(setting), "setting " + setting);
  }

  /** Whether the value came from somewhere other than the default. */
  public boolean isGiven(Setting<?> setting) {
    return given.containsKey(setting);
  }

  /** The value as it was written, or asterisks for a secret. */
  public String display(Setting<?> setting) {
    return setting.secret() && isGiven(setting) ? "****" : text(setting);
  }

  private String text(Setting<?> setting) {
    return given.getOrDefault(setting, setting.defaultText());
  }

  @Override
  public String toString() {
    return ALL.stream()
        .map(setting -> setting + "=" + display(setting))
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
