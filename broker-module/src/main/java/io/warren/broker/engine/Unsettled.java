package io.warren.broker.engine;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.engine.queue.Outcome;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.transaction.OpenTransaction;
import io.warren.broker.engine.transaction.Settlement;
import io.warren.broker.loop.Alarm;
import io.warren.broker.store.segment.Entry;
import io.warren.broker.store.segment.SequenceMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The deliveries that one session has yet to settle, by tag. */
final class Unsettled {
  /** One delivery. */
  final class Held implements Settlement.Holder {
    final long tag;
    final Queue queue;
    final Entry entry;
    final long deadline;
    private final @Nullable SessionConsumer consumer;

    private Held(
        long tag, Queue queue, Entry entry, @Nullable SessionConsumer consumer, long deadline) {
      this.tag = tag;
      this.queue = queue;
      this.entry = entry;
      this.consumer = consumer;
      this.deadline = deadline;
    }

    @Override
    public boolean transactionEnded(boolean committed) {
      if (committed || closed) {
        freeRoom();
        return false;
      }
      rolledBack.put(tag, this);
      alarm.ringBy(deadline);
      return true;
    }

    private void freeRoom() {
      if (consumer != null) {
        consumer.unsettled--;
        fromConsumers--;
        bytesFromConsumers -= entry.bodySize();
        session.roomFreed(consumer, entry.bodySize());
      }
    }
  }

  private final EngineSession session;
  private final Alarm alarm;
  private final SequenceMap<Held> held = new SequenceMap<>();

  /** Deliveries that a transaction took and gave back, out of tag order. */
  private final NavigableMap<Long, Held> rolledBack = new TreeMap<>();

  private int fromConsumers;
  private long bytesFromConsumers;
  private boolean closed;

  /** The alarm is set for the earliest deadline. */
  Unsettled(EngineSession session, Alarm alarm) {
    this.session = session;
    this.alarm = alarm;
  }

  int size() {
    return held.size() + rolledBack.size();
  }

  /** How many count against the session's prefetch limit. */
  int fromConsumers() {
    return fromConsumers;
  }

  long bytesFromConsumers() {
    return bytesFromConsumers;
  }

  void add(long tag, Queue queue, Entry entry, @Nullable SessionConsumer consumer, long deadline) {
    held.append(tag, new Held(tag, queue, entry, consumer, deadline));
    alarm.ringBy(deadline);
    if (consumer != null) {
      consumer.unsettled++;
      fromConsumers++;
      bytesFromConsumers += entry.bodySize();
    }
  }

  Held get(long tag) {
    Held found = held.get(tag);
    if (found == null) {
      found = rolledBack.get(tag);
    }
    if (found == null) {
      throw PRECONDITION_FAILED.because("unknown delivery tag " + Long.toUnsignedString(tag));
    }
    return found;
  }

  /** Hands a delivery over to the caller, who must settle it or put it back. */
  Held take(long tag) {
    Held found = get(tag);
    forget(found);
    found.freeRoom();
    return found;
  }

  /** With {@code multiple}, everything up to the tag, or everything if it is 0. */
  void settle(long tag, boolean multiple, Outcome outcome, @Nullable OpenTransaction transaction) {
    if (!multiple) {
      settle(get(tag), outcome, transaction);
      return;
    }
    long last = tag == 0 ? Long.MAX_VALUE : get(tag).tag;
    for (Held next = first(); next != null && next.tag <= last; next = first()) {
      settle(next, outcome, transaction);
    }
  }

  private void settle(Held delivery, Outcome outcome, @Nullable OpenTransaction transaction) {
    forget(delivery);
    if (transaction == null) {
      delivery.freeRoom();
      delivery.queue.settle(delivery.entry, outcome);
    } else {
      transaction.add(new Settlement(delivery.queue, delivery.entry, outcome, delivery));
    }
  }

  /** The delivery whose acknowledgement is due first. */
  @Nullable Held mostUrgent() {
    List<Held> all = new ArrayList<>(held);
    all.addAll(rolledBack.values());
    return all.stream().min(Comparator.comparingLong(each -> each.deadline)).orElse(null);
  }

  void close() {
    closed = true;
    alarm.cancel();
    settle(0, true, Outcome.REQUEUE, null);
  }

  private @Nullable Held first() {
    Held first = held.ceiling(0);
    return rolledBack.isEmpty() || (first != null && first.tag < rolledBack.firstKey())
        ? first
        : rolledBack.firstEntry().getValue();
  }

  private void forget(Held delivery) {
    if (rolledBack.isEmpty() || rolledBack.remove(delivery.tag) == null) {
      held.delete(delivery.tag);
    }
  }
}
