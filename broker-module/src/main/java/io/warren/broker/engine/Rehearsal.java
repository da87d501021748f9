package io.warren.broker.engine;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.QueueSettings;
import io.warren.broker.engine.routing.Binding;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.BindingDefinition.Target;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the same of a series of declarations as an unrestricted session would, but changes
 * nothing. The virtual host need not exist yet.
 */
public final class Rehearsal {
  private final VirtualHost host;
  private final boolean quorumByDefault;
  private final Map<String, Exchange> exchanges = new HashMap<>();
  private final Map<String, Queue> queues = new HashMap<>();

  public Rehearsal(Engine engine, String virtualHost, boolean quorumByDefault) {
    VirtualHost existing = engine.virtualHosts.get(virtualHost);
    this.host = existing != null ? existing : new VirtualHost(virtualHost, engine);
    this.quorumByDefault = quorumByDefault;
  }

  public void declare(ExchangeDefinition wanted) {
    String name = SessionTopology.exchangeName(wanted.name());
    Exchange declared = new Exchange(wanted, host.describe("exchange", name));
    Exchange existing = exchanges.getOrDefault(name, host.exchange(name));
    if (existing != null) {
      Equivalence.check(existing.definition(), wanted, host.describe("exchange", name));
    } else {
      SessionTopology.checkNotReserved("exchange", name);
      exchanges.put(name, declared);
    }
  }

  public void declare(QueueDefinition given) {
    String name = given.name();
    SessionTopology.checkNotReserved("queue", name);
    Queue existing = queue(name);
    if (existing == null && name.equals(Names.PARKED)) {
      existing = imagine(Declarations.PARKED);
    }
    QueueDefinition wanted =
        quorumByDefault ? SessionTopology.preferQuorum(given, existing) : given;
    if (existing == null) {
      imagine(wanted);
    } else {
      String description = host.describe("queue", name);
      Equivalence.check(existing, wanted, QueueSettings.of(wanted, FieldTable.EMPTY, description));
    }
  }

  public void bind(BindingDefinition binding) {
    ExchangeDefinition source = exchange(binding.source()).definition();
    if (binding.target() == Target.EXCHANGE) {
      exchange(binding.destination());
    } else if (queue(binding.destination()) == null) {
      host.existingQueue(binding.destination());
    }
    // Only a router knows which keys and arguments it takes, so a spare one is asked.
    Exchange spare = new Exchange(source, host.describe("exchange", source.name()));
    spare.bind(new Binding(spare, spare, binding.key(), binding.arguments()));
  }

  private Exchange exchange(String name) {
    Exchange planned = exchanges.get(name);
    return planned != null ? planned : host.existingExchange(SessionTopology.exchangeName(name));
  }

  private @Nullable Queue queue(String name) {
    Queue queue = queues.getOrDefault(name, host.queue(name));
    if (queue != null && queue.definition().exclusive()) {
      throw EngineClient.lockedOut(queue);
    }
    return queue;
  }

  private Queue imagine(QueueDefinition definition) {
    String description = host.describe("queue", definition.name());
    Queue queue = new Queue(0, definition, description, host.deadLetters, host.engine.queues);
    queues.put(definition.name(), queue);
    return queue;
  }
}
