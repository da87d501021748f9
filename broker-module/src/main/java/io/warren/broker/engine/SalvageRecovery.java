package io.warren.broker.engine;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.routing.Destination;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.error.BrokerException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.store.format.DamageException;
import io.warren.broker.store.format.Loss;
import io.warren.broker.store.format.RecordReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Replays a history with gaps in it. A queue whose declaration is lost gets a stand-in. */
final class SalvageRecovery extends Recovery {
  static final String SALVAGED = "warren.salvaged";

  private final Consumer<Loss> losses;

  SalvageRecovery(Engine engine, Consumer<Loss> losses) {
    super(engine);
    this.losses = losses;
  }

  @Override
  public void applyAll(byte[] payload, String path, long offset) throws IOException {
    try {
      for (RecordReader in = new RecordReader(payload); in.hasMore(); ) {
        try {
          apply(in);
        } catch (BrokerException e) {
          // It has been read to its end, and is about something that was lost.
          losses.accept(new Loss(new DamageException(path, offset, e), "That record is lost."));
        }
      }
    } catch (UncheckedIOException e) {
      throw e;
    } catch (RuntimeException e) {
      losses.accept(
          new Loss(new DamageException(path, offset, e), "The rest of that frame is lost."));
    }
  }

  @Override
  VirtualHost missingHost(String name) {
    return engine.virtualHosts.computeIfAbsent(name, unused -> new VirtualHost(name, engine));
  }

  @Override
  Queue missingQueue(long id) {
    return declare(SALVAGED + "." + id, id);
  }

  /** Keeps a message of which it is not known whose it was, or whether it was consumed. */
  void adopt(Message message) {
    Queue queue = missingHost("/").queue(SALVAGED);
    queues.adopt(queue != null ? queue : declare(SALVAGED, engine.queues.nextId()), message);
  }

  /** Drops what was declared again after its deletion was lost, and is now without a name. */
  @Override
  public void recovered(boolean clean) {
    Set<Destination> named = new HashSet<>();
    for (VirtualHost host : engine.virtualHosts.values()) {
      named.addAll(host.queues());
      named.addAll(host.exchanges());
      host.exchanges().stream().map(host::delayQueue).filter(Objects::nonNull).forEach(named::add);
      for (Exchange exchange : host.exchanges()) {
        exchange.bindings().stream()
            .filter(binding -> !named.contains(binding.destination()))
            .forEach(exchange::unbind);
      }
    }
    List.copyOf(engine.queues.all()).stream()
        .filter(queue -> !named.contains(queue))
        .forEach(engine.queues::delete);
    super.recovered(clean);
  }

  private Queue declare(String name, long id) {
    return missingHost("/")
        .addQueue(new QueueDefinition(name, true, false, false, FieldTable.EMPTY), id);
  }
}
