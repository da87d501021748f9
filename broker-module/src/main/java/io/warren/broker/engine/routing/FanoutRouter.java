package io.warren.broker.engine.routing;

import io.warren.broker.message.MessageProperties;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Matches every binding. */
final class FanoutRouter implements Router {
  private final Set<Binding> bindings = new LinkedHashSet<>();

  @Override
  public void add(Binding binding) {
    bindings.add(binding);
  }

  @Override
  public void remove(Binding binding) {
    bindings.remove(binding);
  }

  @Override
  public void match(String key, MessageProperties properties, List<Destination> matches) {
    Router.addAll(bindings, matches);
  }
}
