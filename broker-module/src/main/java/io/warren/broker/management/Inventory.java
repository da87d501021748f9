package io.warren.broker.management;

import io.warren.broker.engine.VirtualHost;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.routing.Binding;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.management.definitions.Hosted;
import io.warren.broker.management.definitions.Policy;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.Access;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.BindingDefinition.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queues, exchanges and bindings that one user can see. Where the virtual host may be null,
 * that means all of the user's. The engine only copies figures; sorting is the caller's work.
 */
public final class Inventory {
  private final EngineCalls calls;
  private final Registry registry;
  private final Access access;

  Inventory(EngineCalls calls, Registry registry, Access access) {
    this.calls = calls;
    this.registry = registry;
    this.access = access;
  }

  public Totals totals(@Nullable String virtualHost) {
    return calls.ask(() -> Totals.of(calls.hosts(access, virtualHost)));
  }

  /** The totals of each virtual host. */
  public List<Hosted<Totals>> totalsByHost() {
    return collect(null, host -> Stream.of(new Hosted<>(host.name(), Totals.of(List.of(host)))));
  }

  /** By virtual host and name. */
  public List<QueueReport> queues(@Nullable String virtualHost) {
    List<QueueReport> queues =
        collect(
            virtualHost, host -> host.queues().stream().map(q -> QueueReport.of(host.name(), q)));
    queues.sort(Comparator.comparing(QueueReport::virtualHost).thenComparing(QueueReport::name));
    return queues;
  }

  public QueueReport queue(String virtualHost, String name) {
    return calls.ask(
        () -> QueueReport.of(virtualHost, calls.host(access, virtualHost).existingQueue(name)));
  }

  /** By virtual host and name. */
  public List<ExchangeReport> exchanges(@Nullable String virtualHost) {
    List<ExchangeReport> exchanges =
        collect(virtualHost, host -> host.exchanges().stream().map(each -> report(host, each)));
    exchanges.sort(
        Comparator.comparing(ExchangeReport::virtualHost)
            .thenComparing(each -> each.definition().name()));
    return exchanges;
  }

  public ExchangeReport exchange(String virtualHost, String name) {
    return calls.ask(
        () -> {
          VirtualHost host = calls.host(access, virtualHost);
          return report(host, host.existingExchange(name));
        });
  }

  private static ExchangeReport report(VirtualHost host, Exchange exchange) {
    Queue delayed = host.delayQueue(exchange);
    return new ExchangeReport(
        host.name(), exchange.definition(), delayed == null ? 0 : delayed.depth().ready());
  }

  public @Nullable Policy policyOf(QueueReport queue) {
    return registry.rules().policyOf(queue.virtualHost(), queue.definition());
  }

  public @Nullable Policy policyOf(ExchangeReport exchange) {
    return registry.rules().policyOf(exchange.virtualHost(), exchange.definition());
  }

  /** Including the one that every queue has from the default exchange. */
  public List<Hosted<BindingDefinition>> bindings(@Nullable String virtualHost) {
    return bindings(virtualHost, host -> host.exchanges().stream().flatMap(x -> from(host, x)));
  }

  public List<Hosted<BindingDefinition>> bindingsFrom(String virtualHost, String exchange) {
    return bindings(virtualHost, host -> from(host, host.existingExchange(exchange)));
  }

  public List<Hosted<BindingDefinition>> bindingsTo(String virtualHost, Target kind, String name) {
    return bindings(
        virtualHost,
        host ->
            kind == Target.QUEUE
                ? Stream.concat(
                    Stream.of(implied(name)), defined(host.existingQueue(name).inboundBindings()))
                : defined(host.existingExchange(name).inboundBindings()));
  }

  private static Stream<BindingDefinition> from(VirtualHost host, Exchange exchange) {
    return exchange.name().isEmpty()
        ? host.queues().stream().map(queue -> implied(queue.name()))
        : defined(exchange.bindings());
  }

  private static Stream<BindingDefinition> defined(List<Binding> bindings) {
    return bindings.stream().map(Binding::definition);
  }

  private static BindingDefinition implied(String queue) {
    return new BindingDefinition("", Target.QUEUE, queue, queue, FieldTable.EMPTY);
  }

  private List<Hosted<BindingDefinition>> bindings(
      @Nullable String virtualHost, Function<VirtualHost, Stream<BindingDefinition>> finder) {
    List<Hosted<BindingDefinition>> bindings =
        collect(virtualHost, host -> finder.apply(host).map(b -> new Hosted<>(host.name(), b)));
    bindings.sort(
        Comparator.<Hosted<BindingDefinition>, String>comparing(Hosted::virtualHost)
            .thenComparing(each -> each.item().source())
            .thenComparing(each -> each.item().destination())
            .thenComparing(each -> each.item().key()));
    return bindings;
  }

  private <T> List<T> collect(
      @Nullable String virtualHost, Function<VirtualHost, Stream<T>> finder) {
    return new ArrayList<>(
        calls.ask(() -> calls.hosts(access, virtualHost).stream().flatMap(finder).toList()));
  }
}
