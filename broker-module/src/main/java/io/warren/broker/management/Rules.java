package io.warren.broker.management;

import io.warren.broker.engine.Names;
import io.warren.broker.engine.Policies;
import io.warren.broker.management.definitions.Policy;
import io.warren.broker.management.definitions.Policy.Scope;
import io.warren.broker.management.definitions.VirtualHostDefinition;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.FieldValue;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rules of every virtual host at one moment. Immutable. */
record Rules(Map<String, HostRules> hosts) implements Policies {
  Rules {
    hosts = Map.copyOf(hosts);
  }

  HostRules of(String virtualHost) {
    HostRules known = hosts.get(virtualHost);
    return known != null
        ? known
        : new HostRules(VirtualHostDefinition.named(virtualHost), List.of());
  }

  Rules with(String virtualHost, @Nullable HostRules replacement) {
    Map<String, HostRules> changed = new HashMap<>(hosts);
    changed.compute(virtualHost, (name, old) -> replacement);
    return new Rules(changed);
  }

  @Nullable Policy policyOf(String virtualHost, QueueDefinition queue) {
    boolean quorum = FieldValue.of("quorum").equals(queue.arguments().get("x-queue-type"));
    return queue.name().equals(Names.PARKED)
        ? null
        : find(virtualHost, quorum ? Scope.QUORUM_QUEUES : Scope.CLASSIC_QUEUES, queue.name());
  }

  @Nullable Policy policyOf(String virtualHost, ExchangeDefinition exchange) {
    return exchange.name().isEmpty() ? null : find(virtualHost, Scope.EXCHANGES, exchange.name());
  }

  private @Nullable Policy find(String virtualHost, Scope kind, String name) {
    for (Policy policy : of(virtualHost).policies()) {
      if (policy.matches(kind, name)) {
        return policy;
      }
    }
    return null;
  }

  @Override
  public FieldTable forQueue(String virtualHost, QueueDefinition queue) {
    Policy policy = policyOf(virtualHost, queue);
    return policy == null ? FieldTable.EMPTY : policy.queueArguments();
  }

  @Override
  public FieldTable forExchange(String virtualHost, ExchangeDefinition exchange) {
    Policy policy = policyOf(virtualHost, exchange);
    return policy == null ? FieldTable.EMPTY : policy.exchangeArguments();
  }

  @Override
  public boolean prefersQuorumQueues(String virtualHost) {
    return of(virtualHost).definition().prefersQuorumQueues();
  }
}
