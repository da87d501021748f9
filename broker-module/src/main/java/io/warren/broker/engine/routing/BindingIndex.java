package io.warren.broker.engine.routing;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Bindings by some key, with no trace left of keys that have none. */
final class BindingIndex<K> {
  private final Map<K, Set<Binding>> bindings = new HashMap<>();

  void add(K key, Binding binding) {
    bindings.computeIfAbsent(key, unused -> new LinkedHashSet<>(2)).add(binding);
  }

  void remove(K key, Binding binding) {
    Set<Binding> found = bindings.get(key);
    if (found != null && found.remove(binding) && found.isEmpty()) {
      bindings.remove(key);
    }
  }

  Set<Binding> get(K key) {
    return bindings.getOrDefault(key, Set.of());
  }
}
