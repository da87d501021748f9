package io.warren.broker.store.simulation;

import java.util.Map;
import java.util.TreeMap;

/** How often each kind of thing happened in the simulations. */
final class Tally {
  static final String CRASHES = "crashes";

  private final Map<String, Long> counts = new TreeMap<>();

  void count(String kind) {
    counts.merge(kind, 1L, Long::sum);
  }

  long of(String kind) {
    return counts.getOrDefault(kind, 0L);
  }

  @Override
  public String toString() {
    return counts.toString();
  }
}
