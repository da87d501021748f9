package io.warren.broker.engine.routing;

import io.warren.broker.message.MessageProperties;
import java.util.List;

/** The index of one exchange's bindings. */
interface Router {
  /** Refuses a binding that makes no sense for this type, before changing anything. */
  void add(Binding binding);

  void remove(Binding binding);

  /** Adds the destinations of the bindings that match, possibly more than once. */
  void match(String key, MessageProperties properties, List<Destination> matches);

  static void addAll(Iterable<Binding> bindings, List<Destination> matches) {
    for (Binding binding : bindings) {
      matches.add(binding.destination());
    }
  }
}
