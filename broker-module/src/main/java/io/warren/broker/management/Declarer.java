package io.warren.broker.management;

import io.warren.broker.engine.VirtualHost;
import io.warren.broker.session.Access;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.Topology;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * Changes one virtual host's topology as a user's AMQP client could. A declaration says whether the
 * thing is new. Unlike in AMQP, deleting what does not exist is refused.
 */
public final class Declarer {
  private final EngineCalls calls;
  private final Access access;
  private final String virtualHost;

  Declarer(EngineCalls calls, Access access, String virtualHost) {
    this.calls = calls;
    this.access = access;
    this.virtualHost = virtualHost;
  }

  public boolean declare(QueueDefinition queue) {
    return call(
        (host, topology) -> {
          boolean isNew = host.queue(queue.name()) == null;
          topology.declareQueue(queue);
          return isNew;
        });
  }

  public boolean declare(ExchangeDefinition exchange) {
    return call(
        (host, topology) -> {
          boolean isNew = host.exchange(exchange.name()) == null;
          topology.declareExchange(exchange);
          return isNew;
        });
  }

  public void deleteQueue(String name, boolean ifUnused, boolean ifEmpty) {
    run(
        (host, topology) ->
            topology.deleteQueue(host.existingQueue(name).name(), ifUnused, ifEmpty));
  }

  public void deleteExchange(String name, boolean ifUnused) {
    run((host, topology) -> topology.deleteExchange(host.existingExchange(name).name(), ifUnused));
  }

  public void bind(BindingDefinition binding) {
    run((host, topology) -> topology.bind(binding));
  }

  public void unbind(BindingDefinition binding) {
    run((host, topology) -> topology.unbind(binding));
  }

  private void run(BiConsumer<VirtualHost, Topology> change) {
    call(
        (host, topology) -> {
          change.accept(host, topology);
          return true;
        });
  }

  private boolean call(BiFunction<VirtualHost, Topology, Boolean> change) {
    return calls.change(
        () ->
            calls.inSession(
                access,
                virtualHost,
                session -> change.apply(calls.host(virtualHost), session.topology())));
  }
}
