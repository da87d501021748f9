package io.warren.broker.engine.queue;

import io.warren.broker.engine.journal.Journal;
import io.warren.broker.engine.journal.RecordType;
import io.warren.broker.loop.Alarm;
import io.warren.broker.message.Message;
import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.segment.Entry;
import io.warren.broker.store.segment.Lane;
import io.warren.broker.store.segment.SegmentSnapshot;
import java.io.IOException;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Checkpoints the contents of queues, and replays the records about them. */
public final class QueueRecords {
  private final Queues queues;
  private final LongFunction<Queue> missing;

  /** The function is asked for a queue that a record names and none has declared. */
  public QueueRecords(Queues queues, LongFunction<Queue> missing) {
    this.queues = queues;
    this.missing = missing;
  }

  public void checkpoint(Journal out, SegmentSnapshot segments) throws IOException {
    out.record(RecordType.NEXT_QUEUE_ID).number(queues.nextId());
    for (Queue queue : queues.all()) {
      if (queue.durable()) {
        queue.checkpoint(out, segments);
      }
    }
  }

  public void replay(RecordType type, RecordReader in) {
    switch (type) {
      case PUBLISH -> publish(in);
      case REMOVE -> lane(in.number()).remove(in.number(), in.count());
      case FAILURES -> failures(pin(in.number(), in.number()), in.count(), in.number());
      case PURGE -> lane(in.number()).purge(in.number());
      case PAUSE -> queue(in.number()).setPaused(in.flag());
      case NEXT_QUEUE_ID -> queues.useIdsFrom(in.number());
      case LANE -> lane(in.number()).restore(in);
      case SEEN_IDS -> restoreSeenIds(queue(in.number()), in);
      default -> throw new IllegalStateException(type + " is not about a queue's contents");
    }
  }

  /** The given entries are held by prepared transactions. */
  public void recovered(boolean clean, Set<Entry> prepared) {
    queues.all().forEach(queue -> queue.recovered(clean, prepared));
  }

  public Queue queue(long id) {
    Queue queue = queues.find(id);
    return queue != null ? queue : missing.apply(id);
  }

  public Queue queueOfLane(long laneId) {
    return queue(Queues.queueIdOf(laneId));
  }

  /** Adds a salvaged message, which only a checkpoint will record. */
  public void adopt(Queue queue, Message message) {
    Lane lane = queue.lane(0);
    queue.append(lane, lane.nextSequence(), message, true, Alarm.NEVER);
  }

  /** Takes a message out of its lane's order until recovery ends, if it is there. */
  public @Nullable Entry pin(long laneId, long sequence) {
    Lane lane = lane(laneId);
    Entry entry = lane.takeFresh(sequence);
    if (entry != null) {
      lane.pin(entry);
    }
    return lane.pinned(sequence);
  }

  private void publish(RecordReader in) {
    Message message = in.message();
    for (int left = in.count(); left > 0; left--) {
      long laneId = in.number();
      Queue queue = queueOfLane(laneId);
      queue.append(
          queue.lane(Queues.priorityOf(laneId)), in.number(), message, true, in.deadline());
    }
  }

  private static void failures(@Nullable Entry entry, int count, long notBefore) {
    if (entry != null) {
      entry.recordFailures(count, notBefore);
    }
  }

  private Lane lane(long laneId) {
    return queueOfLane(laneId).lane(Queues.priorityOf(laneId));
  }

  private static void restoreSeenIds(Queue queue, RecordReader in) {
    if (queue.settings().deduplicationWindow() > 0) {
      queue.intake().restoreSeenIds(in);
    } else {
      in.bytes(); // It stands in for a lost queue.
    }
  }
}
