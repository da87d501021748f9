package io.warren.broker.management;

import io.warren.broker.management.definitions.Policy;
import io.warren.broker.management.definitions.VirtualHostDefinition;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What operators have laid down for one virtual host.
 *
 * @param policies highest priority first, and then by name
 */
record HostRules(VirtualHostDefinition definition, List<Policy> policies) {
  HostRules {
    policies =
        policies.stream()
            .sorted(Comparator.comparing(Policy::priority).reversed().thenComparing(Policy::name))
            .toList();
  }

  /** If so, the engine need not go over every queue again. */
  boolean imposesTheSameAs(HostRules other) {
    return policies.equals(other.policies)
        && definition.prefersQuorumQueues() == other.definition.prefersQuorumQueues();
  }

  HostRules with(List<Policy> added) {
    Map<String, Policy> byName = new HashMap<>();
    Stream.concat(policies.stream(), added.stream()).forEach(each -> byName.put(each.name(), each));
    return new HostRules(definition, List.copyOf(byName.values()));
  }

  HostRules without(Policy removed) {
    return new HostRules(
        definition, policies.stream().filter(each -> !each.equals(removed)).toList());
  }
}
