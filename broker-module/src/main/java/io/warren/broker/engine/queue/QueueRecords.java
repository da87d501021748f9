package io.warren.broker.engine.queue;

import io.warren.broker.engine.journal.Journal;
import io.warren.broker.engine.journal.RecordType;
import io.warren.broker.message.Message;
import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.segment.Entry;
import io.warren.broker.store.segment.Lane;
import io.warren.broker.store.segment.SegmentSnapshot;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checkpoints the contents of queues, and replays the records about them. */
public final class QueueRecords {
  private final Queues queues;

  public QueueRecords(Queues queues) {
    this.queues = queues;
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
      case SEEN_IDS -> queue(in.number()).restoreSeenIds(in);
      default -> throw new IllegalStateException(type + " is not about a queue's contents");
    }
  }

  /** The given entries are held by prepared transactions. */
  public void recovered(boolean clean, Set<Entry> prepared) {
    queues.all().forEach(queue -> queue.recovered(clean, prepared));
  }

  public Queue queue(long id) {
    return existing(queues.find(id));
  }

  public Queue queueOfLane(long laneId) {
    return existing(queues.ofLane(laneId));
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

  private static Queue existing(@Nullable Queue queue) {
    if (queue == null) {
      throw new IllegalStateException("it names a queue that does not exist");
    }
    return queue;
  }
}
