package io.warren.broker.management;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The broker's process and disk at one moment. Sizes are in bytes.
 *
 * @param lowOnDisk whether publishers are blocked for want of space
 */
public record Node(
    Duration uptime,
    long memoryUsed,
    long memoryBudget,
    long diskFree,
    long diskFreeLimit,
    boolean lowOnDisk,
    List<Listener> listeners) {

  /** What RabbitMQ's tools are told that the only node and its cluster are called. */
  public static final String NAME = "warren@localhost";

  /**
   * An open port.
   *
   * @param protocol in RabbitMQ's words: amqp, amqp/ssl, http or https
   * @param certificateExpiry null without TLS
   */
  public record Listener(
      String protocol, InetSocketAddress address, @Nullable Instant certificateExpiry) {}
}
