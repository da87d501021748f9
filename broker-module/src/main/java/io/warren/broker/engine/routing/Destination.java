package io.warren.broker.engine.routing;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Something that a binding can lead to: a queue or an exchange. */
public abstract class Destination {
  final Set<Binding> inbound = new LinkedHashSet<>(2);
  private long lastVisit;

  public abstract String name();

  public abstract boolean durable();

  /** The bindings that lead here. */
  public final List<Binding> inboundBindings() {
    return List.copyOf(inbound);
  }

  /** Whether this is the first time that the numbered search for a route has come here. */
  public final boolean visit(long search) {
    boolean first = lastVisit != search;
    lastVisit = search;
    return first;
  }
}
