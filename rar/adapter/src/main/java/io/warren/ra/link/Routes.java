package io.warren.ra.link;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The exchanges and routing keys that are known to work under one version of the topology, so that
 * a send in a transaction need not visit the broker before the commit. Read on any thread.
 */
public final class Routes {
  private static final int CAPACITY = 1024;

  private record Route(String exchange, String routingKey, boolean mandatory) {
    static Route of(Send send) {
      String key = send.mandatory() ? send.message().routingKey() : "";
      return new Route(send.message().exchange(), key, send.mandatory());
    }
  }

  private final Set<Route> known = ConcurrentHashMap.newKeySet();
  private volatile long version;

  public boolean knows(Send send, long topologyVersion) {
    return version == topologyVersion && known.contains(Route.of(send));
  }

  public void learn(Send send, long topologyVersion) {
    if (version != topologyVersion || known.size() == CAPACITY) {
      known.clear();
      version = topologyVersion;
    }
    known.add(Route.of(send));
  }
}
