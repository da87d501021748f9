package io.warren.harness;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Free loopback ports from below the ephemeral range, where no outgoing connection can take one
 * while its server restarts.
 */
public final class Ports {
  private static final int FIRST = 16_000;
  private static final int COUNT = 16_000;
  private static final AtomicInteger next =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

  private Ports() {}

  public static int free() throws IOException {
    for (int tried = 1; ; tried++) {
      int port = FIRST + next.getAndIncrement() % COUNT;
      try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        if (tried == COUNT) {
          throw taken;
        }
      }
    }
  }
}
