package io.warren.broker.engine.journal;

import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;
import io.warren.broker.store.segment.Entry;
import java.util.function.Supplier;

/**
 * Writes records, to the log or to a checkpoint alike. They state outcomes, with routes and times
 * already decided, so replay makes no decisions. Only durable things are recorded.
 */
public final class Journal {
  private final Supplier<RecordWriter> target;

  public Journal(Supplier<RecordWriter> target) {
    this.target = target;
  }

  /** Starts a record, whose fields the caller adds. */
  public RecordWriter record(RecordType type) {
    return target.get().number(type.code);
  }

  /** The id is that of the queue in which it holds delayed messages, or 0. */
  public void exchange(String virtualHost, ExchangeDefinition exchange, long delayQueueId) {
    record(RecordType.EXCHANGE)
        .text(virtualHost)
        .text(exchange.name())
        .text(exchange.type())
        .flag(exchange.autoDelete())
        .flag(exchange.internal())
        .table(exchange.arguments())
        .number(delayQueueId);
  }

  public static ExchangeDefinition readExchange(RecordReader in) {
    return new ExchangeDefinition(in.text(), in.text(), true, in.flag(), in.flag(), in.table());
  }

  public void queue(String virtualHost, QueueDefinition queue, long id) {
    record(RecordType.QUEUE)
        .text(virtualHost)
        .text(queue.name())
        .flag(queue.autoDelete())
        .table(queue.arguments())
        .number(id);
  }

  public static QueueDefinition readQueue(RecordReader in) {
    return new QueueDefinition(in.text(), true, false, in.flag(), in.table());
  }

  public void binding(RecordType bindOrUnbind, String virtualHost, BindingDefinition binding) {
    record(bindOrUnbind)
        .text(virtualHost)
        .text(binding.source())
        .flag(binding.target() == BindingDefinition.Target.EXCHANGE)
        .text(binding.destination())
        .text(binding.key())
        .table(binding.arguments());
  }

  public static BindingDefinition readBinding(RecordReader in) {
    return new BindingDefinition(
        in.text(),
        in.flag() ? BindingDefinition.Target.EXCHANGE : BindingDefinition.Target.QUEUE,
        in.text(),
        in.text(),
        in.table());
  }

  public void remove(Entry entry) {
    about(RecordType.REMOVE, entry).number(entry.bodySize());
  }

  public void failures(Entry entry) {
    about(RecordType.FAILURES, entry).number(entry.failures()).number(entry.notBefore());
  }

  private RecordWriter about(RecordType type, Entry entry) {
    return record(type).number(entry.lane().id()).number(entry.sequence());
  }
}
