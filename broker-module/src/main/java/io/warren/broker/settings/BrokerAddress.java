package io.warren.broker.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a broker in another process is, and how to log in. Its text never shows the password. */
public record BrokerAddress(
    boolean tls, String host, int port, String user, String password, String virtualHost) {
  /** Unlike {@link java.net.URI}, it takes the underscores that containers' names have. */
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)amqp(?<tls>s)?://(?:(?<user>[^:@/]+):(?<password>[^@/]*)@)?"
              + "(?:(?<host>[a-z0-9._-]+)|\\[(?<ipv6>[0-9a-f:.]+)])(?::(?<port>\\d{1,5}))?"
              + "(?:/(?<vhost>[^/?#@]*))?");

  /** Reads a list. An address without a login or a virtual host takes that of the one before. */
  static List<BrokerAddress> parseAll(String text) {
    List<BrokerAddress> all = new ArrayList<>();
    BrokerAddress previous = new BrokerAddress(false, "", 0, "guest", "guest", "/");
    for (String item : text.strip().split("[,\\s]+", -1)) {
      if (!item.isEmpty()) {
        previous = parse(item, previous, all.size() + 1);
        all.add(previous);
      }
    }
    if (all.isEmpty()) {
      throw malformed(1);
    }
    return List.copyOf(all);
  }

  private static BrokerAddress parse(String text, BrokerAddress previous, int position) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches() || text.matches(".*%(?!\\p{XDigit}{2}).*")) {
      throw malformed(position);
    }
    boolean tls = parts.group("tls") != null;
    String port = parts.group("port");
    String virtualHost = decode(parts.group("vhost"), previous.virtualHost);
    return new BrokerAddress(
        tls,
        parts.group(parts.group("host") != null ? "host" : "ipv6"),
        port == null ? (tls ? 5671 : 5672) : Values.number(1, 65_535).apply(port),
        decode(parts.group("user"), previous.user),
        decode(parts.group("password"), previous.password),
        virtualHost.isEmpty() ? previous.virtualHost : virtualHost);
  }

  private static String decode(@Nullable String part, String absent) {
    return part == null ? absent : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
  }

  private static IllegalArgumentException malformed(int position) {
    return new IllegalArgumentException(
        "address "
            + position
            + " is not of the form amqp[s]://[USER:PASSWORD@]HOST[:PORT][/VHOST]. Percent-encode"
            + " any of @ / , ; % and space in its parts");
  }

  @Override
  public String toString() {
    return (tls ? "amqps://" : "amqp://")
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + port;
  }
}
