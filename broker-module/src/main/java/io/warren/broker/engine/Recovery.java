package io.warren.broker.engine;

import static io.warren.broker.error.ReplyCode.CONNECTION_FORCED;

import io.warren.broker.engine.journal.Journal;
import io.warren.broker.engine.journal.RecordType;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.QueueRecords;
import io.warren.broker.engine.routing.Binding;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.store.StoredState;
import io.warren.broker.store.checkpoint.CheckpointWriter;
import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.segment.SegmentSnapshot;
import java.io.IOException;

/** The engine as its store sees it: records out for a checkpoint, records in after a restart. */
class Recovery implements StoredState {
  final Engine engine;
  final QueueRecords queues;

  Recovery(Engine engine) {
    this.engine = engine;
    this.queues = new QueueRecords(engine.queues, this::missingQueue);
  }

  @Override
  public void apply(RecordReader in) {
    RecordType type = RecordType.of(in.count());
    switch (type) {
      case VIRTUAL_HOST -> {
        String name = in.text();
        engine.virtualHosts.put(name, new VirtualHost(name, engine));
      }
      case DELETE_VIRTUAL_HOST -> {
        VirtualHost host = host(in);
        engine.virtualHosts.remove(host.name());
        host.delete(CONNECTION_FORCED.because("replay"));
      }
      case EXCHANGE -> host(in).addExchange(Journal.readExchange(in), in.number());
      case DELETE_EXCHANGE -> {
        VirtualHost host = host(in);
        host.removeExchange(host.existingExchange(in.text()));
      }
      case QUEUE -> host(in).addQueue(Journal.readQueue(in), in.number());
      case DELETE_QUEUE -> host(in).removeQueue(queues.queue(in.number()));
      case BIND, UNBIND -> {
        Binding binding = host(in).resolve(Journal.readBinding(in));
        if (type == RecordType.BIND) {
          binding.source().bind(binding);
        } else {
          binding.source().unbind(binding);
        }
      }
      case PREPARE, HEURISTIC, FORGET_BRANCH -> engine.transactions.replay(type, in, queues);
      case CATALOG_PUT, CATALOG_REMOVE -> engine.catalog().replay(type, in);
      default -> queues.replay(type, in);
    }
  }

  private VirtualHost host(RecordReader in) {
    String name = in.text();
    VirtualHost host = engine.virtualHosts.get(name);
    return host != null ? host : missingHost(name);
  }

  VirtualHost missingHost(String name) {
    throw new IllegalStateException("it names a virtual host that does not exist");
  }

  Queue missingQueue(long id) {
    throw new IllegalStateException("it names a queue that does not exist");
  }

  @Override
  public void recovered(boolean clean) {
    queues.recovered(clean, engine.transactions.recovered());
  }

  @Override
  public long uncommittedBytes() {
    return engine.transactions.memoryUsed();
  }

  @Override
  public void checkpoint(CheckpointWriter writer, SegmentSnapshot segments) throws IOException {
    Journal out = new Journal(writer::append);
    engine.catalog().checkpoint(out);
    engine.virtualHosts.values().forEach(host -> checkpoint(host, out));
    queues.checkpoint(out, segments);
    engine.transactions.checkpoint(out);
  }

  private static void checkpoint(VirtualHost host, Journal out) {
    out.record(RecordType.VIRTUAL_HOST).text(host.name());
    for (Exchange exchange : host.exchanges()) {
      if (exchange.durable() && !Names.isBuiltIn(exchange.name())) {
        out.exchange(host.name(), exchange.definition(), host.delayQueueId(exchange));
      }
    }
    for (Queue queue : host.queues()) {
      if (queue.durable()) {
        out.queue(host.name(), queue.definition(), queue.id());
      }
    }
    for (Exchange exchange : host.exchanges()) {
      for (Binding binding : exchange.bindings()) {
        if (binding.durable()) {
          out.binding(RecordType.BIND, host.name(), binding.definition());
        }
      }
    }
  }
}
