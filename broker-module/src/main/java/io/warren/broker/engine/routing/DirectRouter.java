package io.warren.broker.engine.routing;

import io.warren.broker.message.MessageProperties;
import java.util.List;

/** Matches bindings whose key is the routing key. */
final class DirectRouter implements Router {
  private final BindingIndex<String> byKey = new BindingIndex<>();

  @Override
  public void add(Binding binding) {
    byKey.add(binding.key(), binding);
  }

  @Override
  public void remove(Binding binding) {
    byKey.remove(binding.key(), binding);
  }

  @Override
  public void match(String key, MessageProperties properties, List<Destination> matches) {
    Router.addAll(byKey.get(key), matches);
  }
}
