package io.warren.broker.engine.queue;

import static io.warren.broker.loop.Alarm.NEVER;

import io.warren.broker.engine.journal.Journal;
import io.warren.broker.engine.journal.RecordType;
import io.warren.broker.loop.Alarm;
import io.warren.broker.loop.Guard;
import io.warren.broker.loop.Turn;
import io.warren.broker.message.Message;
import io.warren.broker.store.Store;
import io.warren.broker.store.deadline.Deadline;
import io.warren.broker.store.deadline.DeadlineIndex;
import io.warren.broker.store.format.RecordWriter;
import io.warren.broker.store.segment.Entry;
import io.warren.broker.store.segment.Lane;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All the broker's queues, and what they share: the log, their turns, deadlines and memory. */
public final class Queues {
  /** How many messages a consumer may always hold, however scarce memory is. */
  public static final int ALWAYS_HELD = 256;

  /** Work of its own that a queue may always do at once, and the most that it does. */
  private static final int LEAST_STEPS = 64;

  private static final int MOST_STEPS = 4096;

  final Store store;
  final Journal journal;
  final Guard guard;

  private final Map<Long, Queue> byId = new LinkedHashMap<>();
  private final Deque<Queue> marked = new ArrayDeque<>();
  private final Set<Queue> postponed = new LinkedHashSet<>();
  private final Set<Queue> starved = new LinkedHashSet<>();
  private final List<Entry> appended = new ArrayList<>();
  private final Map<Lane, Entry> firstCommitted = new LinkedHashMap<>();
  private final DeadlineIndex deadlines;
  private final Alarm deadlineAlarm;
  private final Turn turn;
  private final Turn nextRound;
  private final long heldLimit;
  private long held;
  private long nextId = 1;

  /** The limit is on messages that are unacknowledged, put back or waiting for a retry. */
  public Queues(Store store, Journal journal, Guard guard, long heldLimit) {
    this.store = store;
    this.journal = journal;
    this.guard = guard;
    this.heldLimit = heldLimit;
    this.deadlines = store.deadlineIndex(this::mayExist);
    this.deadlineAlarm = guard.alarm(this::meetDeadlines);
    this.turn = guard.turn(this::work);
    this.nextRound = guard.turn(this::resumePostponed);
  }

  static long laneId(long queueId, int priority) {
    return queueId << 8 | priority;
  }

  static int priorityOf(long laneId) {
    return (int) (laneId & 0xFF);
  }

  static long queueIdOf(long laneId) {
    return laneId >>> 8;
  }

  public @Nullable Queue ofLane(long laneId) {
    return byId.get(queueIdOf(laneId));
  }

  public @Nullable Queue find(long id) {
    return byId.get(id);
  }

  /** Hidden ones too, such as those of delayed messages and direct replies. */
  public Collection<Queue> all() {
    return byId.values();
  }

  public long nextId() {
    return nextId;
  }

  void useIdsFrom(long id) {
    nextId = Math.max(nextId, id);
  }

  public void add(Queue queue) {
    byId.put(queue.id(), queue);
    useIdsFrom(queue.id() + 1);
    mark(queue);
  }

  public void delete(Queue queue) {
    byId.remove(queue.id());
    starved.remove(queue);
    queue.delete();
  }

  /** Frees the files of the queues that will not be there after a restart. */
  public void discardTransient() {
    byId.values().stream().filter(queue -> !queue.durable()).forEach(Queue::discardContents);
  }

  public void pause(Queue queue, boolean paused) {
    queue.setPaused(paused);
    if (queue.durable()) {
      journal.record(RecordType.PAUSE).number(queue.id()).flag(paused);
    }
  }

  /**
   * Adds a publisher's message to the queues that have room and have not seen it, and says whether
   * all had room. It removes the others from the list.
   */
  public boolean publish(Message message, List<Queue> targets) {
    boolean allHadRoom = true;
    for (int i = targets.size() - 1; i >= 0; i--) {
      Queue queue = targets.get(i);
      if (queue.intake().hasSeen(message)) {
        targets.remove(i);
      } else if (queue.intake().refuses(message)) {
        targets.remove(i).turnAway(message);
        allHadRoom = false;
      }
    }
    enqueue(message, targets, message.properties().persistent());
    return allHadRoom;
  }

  /**
   * Adds a transaction's message. Consumers must not see it before the commit is durable, so {@link
   * #endCommit} has to follow.
   */
  public void commit(Message message, List<Queue> targets) {
    targets.removeIf(queue -> queue.isDeleted() || queue.intake().hasSeen(message));
    enqueue(message, targets, message.properties().persistent());
    for (int i = 0; i < targets.size(); i++) {
      firstCommitted.putIfAbsent(appended.get(i).lane(), appended.get(i));
    }
  }

  /** Everything that a commit does is in the log, so the place to wait for is known. */
  public void endCommit() {
    if (!store.isDurable(store.position())) {
      firstCommitted.forEach(
          (lane, entry) -> Objects.requireNonNull(ofLane(lane.id())).hideUntilDurable(entry));
    }
    firstCommitted.clear();
    work();
  }

  /** Adds a message to all the queues, in one record. */
  public void enqueue(Message message, List<Queue> targets, boolean persistent) {
    appended.clear();
    int kept = 0;
    for (int i = 0; i < targets.size(); i++) {
      Entry entry = targets.get(i).append(message, persistent);
      appended.add(entry);
      kept += entry.persistent() ? 1 : 0;
    }
    if (kept > 0) {
      RecordWriter out = journal.record(RecordType.PUBLISH).message(message).number(kept);
      for (Entry entry : appended) {
        if (entry.persistent()) {
          out.number(entry.lane().id()).number(entry.sequence()).deadline(entry.expiresAt());
        }
      }
    }
  }

  /** Has the marked queues work now, rather than at the end of the turn. */
  public void work() {
    for (Queue queue = marked.poll(); queue != null; queue = marked.poll()) {
      queue.marked = false;
      if (!queue.isDeleted()) {
        queue.work();
      }
    }
  }

  public boolean isScarce() {
    return held >= heldLimit;
  }

  long now() {
    return guard.now();
  }

  void mark(Queue queue) {
    if (!queue.marked) {
      queue.marked = true;
      marked.add(queue);
      turn.request();
    }
  }

  void markWhenDurable(Queue queue) {
    store.whenDurable(() -> mark(queue));
  }

  /** Whether a queue may give up one more message now. If not, it gets a turn later. */
  boolean mayGoOn(Queue queue, int done) {
    return hasStepsLeft(done) || postpone(queue);
  }

  boolean mayDeliverMore(Queue queue, int done) {
    return (done < MOST_STEPS && !store.isLogOverflowing()) || postpone(queue);
  }

  private boolean hasStepsLeft(int done) {
    return done < LEAST_STEPS || (done < MOST_STEPS && !store.isLogFull());
  }

  private boolean postpone(Queue queue) {
    if (postponed.add(queue) && postponed.size() == 1) {
      later(nextRound::request);
    }
    return false;
  }

  private void later(Runnable action) {
    if (store.isLogFull()) {
      store.whenDurable(action);
    } else {
      action.run();
    }
  }

  private void resumePostponed() {
    postponed.forEach(this::mark);
    postponed.clear();
  }

  /** While memory is scarce. A queue that is told no is woken when it no longer is. */
  boolean mayHoldMore(Queue queue, long holding) {
    if (holding >= ALWAYS_HELD) {
      starved.add(queue);
    }
    return holding < ALWAYS_HELD;
  }

  void hold(long change) {
    held += change;
    if (!starved.isEmpty() && held < heldLimit - heldLimit / 8) {
      starved.forEach(Queue::wakeAll);
      starved.clear();
    }
  }

  /** Has the entry's queue look at it again at that time. */
  void watch(Entry entry, long time) {
    if (time != NEVER) {
      deadlines.add(new Deadline(time, entry.lane().id(), entry.sequence()));
      deadlineAlarm.ringBy(time);
    }
  }

  private boolean mayExist(Deadline deadline) {
    Queue queue = ofLane(deadline.lane());
    return queue != null && queue.lane(priorityOf(deadline.lane())).mayHold(deadline.sequence());
  }

  private void meetDeadlines() {
    for (int done = 0; deadlines.nextTime() <= now() && hasStepsLeft(done); done++) {
      Deadline deadline = deadlines.removeNext();
      Queue queue = ofLane(deadline.lane());
      if (queue != null) {
        queue.onDeadline(priorityOf(deadline.lane()), deadline.sequence());
      }
    }
    later(() -> deadlineAlarm.ringBy(deadlines.nextTime()));
  }
}
