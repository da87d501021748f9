package io.warren.broker.management;

import io.warren.broker.engine.Names;
import io.warren.broker.engine.Rehearsal;
import io.warren.broker.management.definitions.Definitions;
import io.warren.broker.management.definitions.Grant;
import io.warren.broker.management.definitions.Hosted;
import io.warren.broker.management.definitions.Policy;
import io.warren.broker.management.definitions.Problems;
import io.warren.broker.management.definitions.VirtualHostDefinition;
import io.warren.broker.security.User;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.Topology;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Exports definitions, and imports them whole or not at all. */
final class DefinitionsTransfer {
  private final EngineCalls calls;
  private final Registry registry;

  DefinitionsTransfer(EngineCalls calls, Registry registry) {
    this.calls = calls;
    this.registry = registry;
  }

  /** Leaves out what is built in, and what belongs to one connection. */
  static Definitions export(Management management, @Nullable String virtualHost) {
    Inventory inventory = management.inventory(Management.OPERATOR);
    Administration administration = management.administration();
    List<Hosted<QueueDefinition>> queues =
        inventory.queues(virtualHost).stream()
            .filter(queue -> !queue.definition().exclusive() && !queue.name().startsWith("amq."))
            .map(queue -> new Hosted<>(queue.virtualHost(), queue.typedDefinition()))
            .toList();
    List<Hosted<ExchangeDefinition>> exchanges =
        inventory.exchanges(virtualHost).stream()
            .filter(exchange -> !Names.isBuiltIn(exchange.definition().name()))
            .map(exchange -> new Hosted<>(exchange.virtualHost(), exchange.definition()))
            .toList();
    Set<Hosted<String>> queueNames =
        queues.stream()
            .map(queue -> new Hosted<>(queue.virtualHost(), queue.item().name()))
            .collect(Collectors.toSet());
    List<Hosted<BindingDefinition>> bindings =
        inventory.bindings(virtualHost).stream()
            .filter(each -> !each.item().source().isEmpty())
            .filter(
                each ->
                    each.item().target() == BindingDefinition.Target.EXCHANGE
                        || queueNames.contains(
                            new Hosted<>(each.virtualHost(), each.item().destination())))
            .toList();
    boolean whole = virtualHost == null;
    return new Definitions(
        whole ? administration.users() : List.of(),
        whole ? administration.virtualHosts(Management.OPERATOR, null) : List.of(),
        whole ? administration.grants() : List.of(),
        administration.policies(Management.OPERATOR, virtualHost),
        exchanges,
        queues,
        bindings,
        List.of());
  }

  /** Rehearses and applies in one turn of the engine, so that nothing can change in between. */
  void load(Definitions definitions, boolean skipUnsupported) {
    Problems problems = new Problems();
    if (!skipUnsupported) {
      definitions.unsupported().forEach(what -> problems.add("Warren does not support " + what));
    }
    definitions.policies().forEach(policy -> problems.check("", policy.item()::check));
    calls.run(
        () -> {
          rehearse(definitions, problems);
          problems.refuse();
          apply(definitions);
        });
  }

  private void rehearse(Definitions definitions, Problems problems) {
    Map<String, VirtualHostDefinition> hosts = new HashMap<>();
    calls
        .engine
        .virtualHosts()
        .keySet()
        .forEach(name -> hosts.put(name, registry.rules().of(name).definition()));
    definitions.virtualHosts().forEach(host -> hosts.put(host.name(), host));
    Map<String, Rehearsal> rehearsals = new HashMap<>();
    Set<String> missing = new HashSet<>();
    BiConsumer<String, Consumer<Rehearsal>> attempt =
        (name, step) -> {
          VirtualHostDefinition host = hosts.get(name);
          if (host != null) {
            Rehearsal rehearsal =
                rehearsals.computeIfAbsent(
                    name, same -> new Rehearsal(calls.engine, name, host.prefersQuorumQueues()));
            problems.check("", () -> step.accept(rehearsal));
          } else if (missing.add(name)) {
            problems.add("no vhost '" + name + "'");
          }
        };
    Set<String> users = definitions.users().stream().map(User::name).collect(Collectors.toSet());
    for (Grant grant : definitions.grants()) {
      attempt.accept(grant.virtualHost(), rehearsal -> {});
      if (!users.contains(grant.user()) && registry.users.find(grant.user()) == null) {
        problems.add("no user '" + grant.user() + "' for the permissions");
      }
    }
    definitions.policies().forEach(each -> attempt.accept(each.virtualHost(), rehearsal -> {}));
    definitions
        .exchanges()
        .forEach(each -> attempt.accept(each.virtualHost(), r -> r.declare(each.item())));
    definitions
        .queues()
        .forEach(each -> attempt.accept(each.virtualHost(), r -> r.declare(each.item())));
    definitions
        .bindings()
        .forEach(each -> attempt.accept(each.virtualHost(), r -> r.bind(each.item())));
  }

  private void apply(Definitions definitions) {
    definitions.virtualHosts().forEach(registry::defineHost);
    definitions.users().forEach(registry::defineUser);
    registry.grant(definitions.grants());
    Map<String, List<Policy>> policies = byHost(definitions.policies());
    policies.forEach(registry::putPolicies);
    declare(definitions.exchanges(), Topology::declareExchange);
    declare(definitions.queues(), Topology::declareQueue);
    declare(definitions.bindings(), Topology::bind);
  }

  private <T> void declare(List<Hosted<T>> items, BiConsumer<Topology, T> declaration) {
    byHost(items)
        .forEach(
            (host, group) ->
                calls.inSession(
                    Management.OPERATOR,
                    host,
                    session -> {
                      group.forEach(item -> declaration.accept(session.topology(), item));
                      return true;
                    }));
  }

  private static <T> Map<String, List<T>> byHost(List<Hosted<T>> items) {
    return items.stream()
        .collect(
            Collectors.groupingBy(
                Hosted::virtualHost, Collectors.mapping(Hosted::item, Collectors.toList())));
  }
}
