package io.warren.broker.engine.transaction;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.engine.queue.Outcome;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.QueueRecords;
import io.warren.broker.engine.queue.Queues;
import io.warren.broker.message.Message;
import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;
import io.warren.broker.store.segment.Entry;
import java.util.ArrayList;
import java.util.List;

/** The publishes and settlements of one transaction, kept in memory until it ends. */
final class Work {
  /** By their number on disk. */
  private static final List<Outcome> OUTCOMES =
      List.of(Outcome.ACK, Outcome.REQUEUE, Outcome.REJECT);

  private record Publish(Message message, List<Queue> targets) {}

  private final List<Publish> publishes = new ArrayList<>();
  private final List<Settlement> settlements = new ArrayList<>();
  private long weight;
  private boolean reserved;

  static long weightOf(Message message, List<Queue> targets) {
    return message.weight() + 64L + 8L * targets.size();
  }

  void add(Message message, List<Queue> targets) {
    publishes.add(new Publish(message, targets));
    weight += weightOf(message, targets);
  }

  void add(Settlement settlement) {
    settlements.add(settlement);
  }

  void addAll(Work other) {
    publishes.addAll(other.publishes);
    settlements.addAll(other.settlements);
    weight += other.weight;
  }

  long weight() {
    return weight;
  }

  int publishCount() {
    return publishes.size();
  }

  List<Settlement> settlements() {
    return settlements;
  }

  /** Sets aside room for every publish. If a queue is full it refuses, and must be rolled back. */
  void reserve(boolean evenIfFull) {
    Queue full = null;
    for (Publish publish : publishes) {
      for (Queue queue : publish.targets) {
        if (!evenIfFull
            && !queue.isDeleted()
            && queue.intake().refuses(publish.message)
            && !queue.intake().hasSeen(publish.message)) {
          full = queue;
        }
        queue.intake().reserve(publish.message, 1);
      }
    }
    reserved = true;
    if (full != null) {
      throw PRECONDITION_FAILED.because(full + " is full, so the transaction was rolled back");
    }
  }

  void commit(Queues queues) {
    release();
    settlements.forEach(Settlement::commit);
    publishes.forEach(each -> queues.commit(each.message, each.targets));
    queues.endCommit();
  }

  void rollback() {
    release();
    settlements.forEach(Settlement::rollback);
  }

  private void release() {
    if (reserved) {
      reserved = false;
      publishes.forEach(
          each -> each.targets.forEach(queue -> queue.intake().reserve(each.message, -1)));
    }
  }

  void write(RecordWriter out) {
    out.number(publishes.size());
    for (Publish publish : publishes) {
      List<Queue> kept =
          publish.targets.stream().filter(queue -> queue.durable() && !queue.isDeleted()).toList();
      out.message(publish.message).number(kept.size());
      kept.forEach(queue -> out.number(queue.id()));
    }
    List<Settlement> kept = settlements.stream().filter(Settlement::durable).toList();
    out.number(kept.size());
    for (Settlement each : kept) {
      out.number(each.entry().lane().id()).number(each.entry().sequence());
      out.number(OUTCOMES.indexOf(each.outcome()));
    }
  }

  static Work read(RecordReader in, QueueRecords queues) {
    Work work = new Work();
    for (int left = in.count(); left > 0; left--) {
      Message message = in.message();
      List<Queue> targets = new ArrayList<>();
      for (int count = in.count(); count > 0; count--) {
        targets.add(queues.queue(in.number()));
      }
      work.add(message, targets);
    }
    for (int left = in.count(); left > 0; left--) {
      long laneId = in.number();
      Entry entry = queues.pin(laneId, in.number());
      Outcome outcome = OUTCOMES.get(in.count());
      if (entry != null) {
        work.add(
            new Settlement(queues.queueOfLane(laneId), entry, outcome, Settlement.Holder.GONE));
      }
    }
    return work;
  }
}
