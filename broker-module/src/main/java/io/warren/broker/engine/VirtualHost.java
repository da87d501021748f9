package io.warren.broker.engine;

import static io.warren.broker.error.ReplyCode.NOT_FOUND;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.QueueHost;
import io.warren.broker.engine.queue.Traffic;
import io.warren.broker.engine.routing.Binding;
import io.warren.broker.engine.routing.Destination;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.error.BrokerException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.Access;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.ClientListener;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A namespace of exchanges and queues. The changes here serve live use and replay alike; {@link
 * Declarations} decides on them and records them.
 */
public final class VirtualHost {
  final Engine engine;
  final Declarations declarations = new Declarations(this);
  final Routes routes = new Routes(this);
  final DeadLetters deadLetters = new DeadLetters(this);

  /** The hidden queues of direct reply-to, by the name that repliers use. */
  final Map<String, Queue> replyQueues = new HashMap<>();

  final Map<Queue, EngineClient> owners = new HashMap<>();
  final Set<EngineClient> clients = new LinkedHashSet<>();

  long received;
  long unroutable;

  private final String name;
  private final Traffic trafficOfDeletedQueues = new Traffic();
  private final Map<String, Exchange> exchanges = new LinkedHashMap<>();
  private final Map<String, Queue> queues = new LinkedHashMap<>();
  private final Map<Exchange, Queue> delayQueues = new HashMap<>();

  VirtualHost(String name, Engine engine) {
    this.name = name;
    this.engine = engine;
    addBuiltIn("", "direct", false);
    addBuiltIn("amq.direct", "direct", false);
    addBuiltIn("amq.fanout", "fanout", false);
    addBuiltIn("amq.topic", "topic", false);
    addBuiltIn("amq.headers", "headers", false);
    addBuiltIn("amq.match", "headers", false);
    addBuiltIn("amq.rabbitmq.trace", "topic", true);
  }

  private void addBuiltIn(String exchange, String type, boolean internal) {
    addExchange(new ExchangeDefinition(exchange, type, true, false, internal, FieldTable.EMPTY), 0);
  }

  public String name() {
    return name;
  }

  /** How many messages have been published here since the broker started. */
  public long received() {
    return received;
  }

  /** How many of them matched no queue. */
  public long unroutable() {
    return unroutable;
  }

  /** Keeps totals from falling when a queue goes. */
  public Traffic trafficOfDeletedQueues() {
    return trafficOfDeletedQueues;
  }

  /** A live view. */
  public Collection<Exchange> exchanges() {
    return Collections.unmodifiableCollection(exchanges.values());
  }

  /** A live view. */
  public Collection<Queue> queues() {
    return Collections.unmodifiableCollection(queues.values());
  }

  public @Nullable Exchange exchange(String exchange) {
    return exchanges.get(exchange);
  }

  public @Nullable Queue queue(String queue) {
    return queues.get(queue);
  }

  public Exchange existingExchange(String exchange) {
    return existing(exchanges.get(exchange), "exchange", exchange);
  }

  public Queue existingQueue(String queue) {
    return existing(queues.get(queue), "queue", queue);
  }

  /** The hidden queue in which an exchange holds its delayed messages, if it is of that type. */
  public @Nullable Queue delayQueue(Exchange exchange) {
    return delayQueues.get(exchange);
  }

  /** What an operator can do to the messages of this virtual host's queues. */
  public QueueTools tools() {
    return new QueueTools(this);
  }

  private <T> T existing(@Nullable T found, String kind, String wanted) {
    if (found == null) {
      throw NOT_FOUND.because("no " + describe(kind, wanted));
    }
    return found;
  }

  String describe(String kind, String resource) {
    return kind + " '" + resource + "' in vhost '" + name + "'";
  }

  long delayQueueId(Exchange exchange) {
    Queue queue = delayQueues.get(exchange);
    return queue == null ? 0 : queue.id();
  }

  Binding resolve(BindingDefinition binding) {
    Exchange source = existingExchange(binding.source());
    Destination destination =
        binding.target() == BindingDefinition.Target.QUEUE
            ? existingQueue(binding.destination())
            : existingExchange(binding.destination());
    return new Binding(source, destination, binding.key(), binding.arguments());
  }

  EngineClient admit(Access access, ClientListener listener) {
    EngineClient client = new EngineClient(this, access, listener);
    clients.add(client);
    return client;
  }

  Exchange addExchange(ExchangeDefinition definition, long delayQueueId) {
    Exchange exchange = new Exchange(definition, describe("exchange", definition.name()));
    exchanges.put(definition.name(), exchange);
    applyPolicy(exchange);
    if (exchange.delays()) {
      QueueDefinition holding =
          new QueueDefinition(
              definition.name(), definition.durable(), false, false, FieldTable.EMPTY);
      delayQueues.put(exchange, addHiddenQueue(holding, delayQueueId, new Delays(this, exchange)));
    }
    return exchange;
  }

  void removeExchange(Exchange exchange) {
    exchanges.remove(exchange.name());
    exchange.bindings().forEach(exchange::unbind);
    unbindFrom(exchange);
    Queue delayed = delayQueues.remove(exchange);
    if (delayed != null) {
      engine.queues.delete(delayed);
    }
  }

  Queue addQueue(QueueDefinition definition, long id) {
    Queue queue = addHiddenQueue(definition, id, deadLetters);
    queues.put(definition.name(), queue);
    applyPolicy(queue);
    return queue;
  }

  Queue addHiddenQueue(QueueDefinition definition, long id, QueueHost host) {
    Queue queue =
        new Queue(id, definition, describe("queue", definition.name()), host, engine.queues);
    engine.queues.add(queue);
    return queue;
  }

  void removeQueue(Queue queue) {
    queues.remove(queue.name());
    trafficOfDeletedQueues.add(queue.traffic());
    replyQueues.remove(queue.name());
    EngineClient owner = owners.remove(queue);
    if (owner != null) {
      owner.exclusiveQueues.remove(queue);
    }
    unbindFrom(queue);
    engine.queues.delete(queue);
  }

  private void unbindFrom(Destination destination) {
    destination.inboundBindings().forEach(binding -> binding.source().unbind(binding));
    engine.routesMayHaveGone();
  }

  void applyPolicies() {
    exchanges.values().forEach(this::applyPolicy);
    queues.values().forEach(this::applyPolicy);
  }

  private void applyPolicy(Exchange exchange) {
    if (!exchange.name().isEmpty()) {
      exchange.applyPolicy(engine.policies().forExchange(name, exchange.definition()));
    }
  }

  /** A policy for all queues must not make parked messages expire. */
  private void applyPolicy(Queue queue) {
    if (!queue.name().equals(Names.PARKED)) {
      queue.applyPolicy(engine.policies().forQueue(name, queue.definition()));
    }
  }

  void delete(BrokerException cause) {
    List.copyOf(clients).forEach(client -> client.evict(cause));
    List.copyOf(queues.values()).forEach(this::removeQueue);
    List.copyOf(exchanges.values()).forEach(this::removeExchange);
  }
}
