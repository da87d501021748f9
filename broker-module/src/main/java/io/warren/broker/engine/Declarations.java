package io.warren.broker.engine;

import io.warren.broker.engine.journal.Journal;
import io.warren.broker.engine.journal.RecordType;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.routing.Binding;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Changes a virtual host's topology, records the durable changes, and follows up auto-deletion. */
final class Declarations {
  static final QueueDefinition PARKED =
      new QueueDefinition(Names.PARKED, true, false, false, FieldTable.EMPTY);

  private final VirtualHost host;

  Declarations(VirtualHost host) {
    this.host = host;
  }

  void createExchange(ExchangeDefinition definition) {
    Exchange exchange = host.addExchange(definition, host.engine.queues.nextId());
    if (exchange.durable()) {
      journal().exchange(host.name(), definition, host.delayQueueId(exchange));
    }
  }

  void deleteExchange(Exchange exchange) {
    List<Binding> lost = exchange.inboundBindings();
    remove(exchange);
    deleteUnusedSources(lost);
  }

  Queue createQueue(QueueDefinition definition) {
    Queue queue = host.addQueue(definition, host.engine.queues.nextId());
    if (queue.durable()) {
      journal().queue(host.name(), definition, queue.id());
    }
    return queue;
  }

  Queue parkedQueue() {
    Queue parked = host.queue(Names.PARKED);
    return parked != null ? parked : createQueue(PARKED);
  }

  void deleteQueue(Queue queue) {
    List<Binding> lost = queue.inboundBindings();
    host.removeQueue(queue);
    if (queue.durable()) {
      journal().record(RecordType.DELETE_QUEUE).text(host.name()).number(queue.id());
    }
    deleteUnusedSources(lost);
  }

  void bind(Binding binding) {
    if (binding.source().bind(binding) && binding.durable()) {
      journal().binding(RecordType.BIND, host.name(), binding.definition());
    }
    if (binding.source().alternate() != null) {
      host.engine.routesMayHaveGone(); // What matches now no longer reaches the alternate.
    }
  }

  void unbind(Binding binding) {
    if (binding.source().unbind(binding)) {
      host.engine.routesMayHaveGone();
      if (binding.durable()) {
        journal().binding(RecordType.UNBIND, host.name(), binding.definition());
      }
      deleteUnusedSources(List.of(binding));
    }
  }

  private void deleteUnusedSources(List<Binding> lost) {
    for (Deque<Binding> left = new ArrayDeque<>(lost); !left.isEmpty(); ) {
      Exchange source = left.remove().source();
      if (source.definition().autoDelete()
          && !source.hasBindings()
          && host.exchange(source.name()) == source) {
        left.addAll(source.inboundBindings());
        remove(source);
      }
    }
  }

  private void remove(Exchange exchange) {
    host.removeExchange(exchange);
    if (exchange.durable()) {
      journal().record(RecordType.DELETE_EXCHANGE).text(host.name()).text(exchange.name());
    }
  }

  private Journal journal() {
    return host.engine.journal;
  }
}
