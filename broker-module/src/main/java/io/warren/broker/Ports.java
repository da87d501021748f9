package io.warren.broker;

import io.netty.util.NetUtil;
import io.warren.broker.management.Management;
import io.warren.broker.management.Node;
import io.warren.broker.security.Tls;
import io.warren.broker.settings.Setting;
import io.warren.broker.settings.Settings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Opens the ports that the settings ask for, and knows where they ended up. */
final class Ports {
  /** Opens one port, with TLS unless that is null. */
  interface Server {
    CompletableFuture<InetSocketAddress> listen(InetSocketAddress address, @Nullable Tls tls);
  }

  /** What can be listened for. */
  enum Protocol {
    AMQP("amqp", "amqp"),
    AMQPS("amqps", "amqp/ssl"),
    HTTP("http", "http"),
    HTTPS("https", "https");

    private final String scheme;
    private final String rabbitName;

    Protocol(String scheme, String rabbitName) {
      this.scheme = scheme;
      this.rabbitName = rabbitName;
    }
  }

  private final Settings settings;
  private final @Nullable Tls tls;
  private final Management management;
  private final Map<Protocol, InetSocketAddress> open = new LinkedHashMap<>();

  Ports(Settings settings, @Nullable Tls tls, Management management) {
    // Whoever asks for a free AMQP port wants to run beside other brokers.
    this.settings = settings.get(Settings.PORT) == 0 ? settings.withFreePorts() : settings;
    this.tls = tls;
    this.management = management;
  }

  void openAmqp(Server server) {
    open(server, Protocol.AMQP, Settings.BIND_ADDRESS, Settings.PORT, null);
    if (tls != null) {
      open(server, Protocol.AMQPS, Settings.BIND_ADDRESS, Settings.TLS_PORT, tls);
    }
  }

  void openHttp(Server server) {
    open(server, Protocol.HTTP, Settings.HTTP_BIND_ADDRESS, Settings.HTTP_PORT, null);
    if (tls != null) {
      open(server, Protocol.HTTPS, Settings.HTTP_BIND_ADDRESS, Settings.HTTPS_PORT, tls);
    }
  }

  private void open(
      Server server,
      Protocol protocol,
      Setting<InetAddress> host,
      Setting<Integer> port,
      @Nullable Tls secured) {
    InetAddress address = settings.get(host);
    if (secured == null
        && tls != null
        && settings.get(Settings.TLS_ONLY)
        && !address.isLoopbackAddress()) {
      address = InetAddress.getLoopbackAddress();
    }
    InetSocketAddress wanted = new InetSocketAddress(address, settings.get(port));
    InetSocketAddress bound =
        StartupException.await(
            server.listen(wanted, secured),
            "Cannot listen on %s (settings %s and %s)"
                .formatted(NetUtil.toSocketAddressString(wanted), host, port));
    open.put(protocol, bound);
    management.announce(
        new Node.Listener(protocol.rabbitName, bound, secured == null ? null : secured.expiry()));
  }

  /** Where a client on this machine connects. */
  URI uri(Protocol protocol) {
    InetSocketAddress bound = open.get(protocol);
    if (bound == null) {
      throw new IllegalStateException("The broker does not listen for " + protocol);
    }
    InetAddress address = bound.getAddress();
    InetAddress host = address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address;
    return URI.create(text(protocol, host, bound.getPort()));
  }

  private static String text(Protocol protocol, InetAddress host, int port) {
    return protocol.scheme
        + "://"
        + NetUtil.toSocketAddressString(NetUtil.toAddressString(host), port);
  }

  @Override
  public String toString() {
    return open.entrySet().stream()
        .map(each -> text(each.getKey(), each.getValue().getAddress(), each.getValue().getPort()))
        .collect(Collectors.joining(", "));
  }
}
