package io.warren.broker.engine.queue;

import static io.warren.broker.engine.queue.QueueSettings.UNLIMITED;
import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;

import io.warren.broker.engine.journal.Journal;
import io.warren.broker.engine.journal.RecordType;
import io.warren.broker.engine.queue.QueueSettings.Overflow;
import io.warren.broker.engine.routing.Destination;
import io.warren.broker.loop.Alarm;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.session.DeathReason;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.QueueStatus;
import io.warren.broker.store.segment.Entry;
import io.warren.broker.store.segment.Lane;
import io.warren.broker.store.segment.SegmentSnapshot;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A queue's rules: who gets its messages, and when it gives one up. A change only marks it; {@link
 * Queues} then has it {@linkplain #work work}, so queues that dead-letter into each other never
 * recurse.
 */
public final class Queue extends Destination {
  private final long id;
  private final QueueDefinition definition;
  private final String description;
  private final QueueHost host;
  private final Queues queues;
  private final Backlog backlog;
  private final Consumers consumers;
  private final Intake intake;
  private final Alarm alarm;
  private final Predicate<Consumer> canTake = this::canTake;
  private final Traffic traffic = new Traffic();

  private QueueSettings settings;
  private long lastUsed;
  private boolean paused;
  private boolean deleted;
  boolean marked;

  /** Refuses a definition with a bad argument. {@link Queues#add} brings it into use. */
  public Queue(
      long id, QueueDefinition definition, String description, QueueHost host, Queues queues) {
    this.id = id;
    this.definition = definition;
    this.description = description;
    this.host = host;
    this.queues = queues;
    this.settings = QueueSettings.of(definition, FieldTable.EMPTY, description);
    this.backlog = new Backlog(id, durable(), settings.quorum(), queues);
    this.consumers = new Consumers(settings.singleActiveConsumer(), settings.quorum());
    this.intake = new Intake(this, backlog, settings.deduplicationWindow());
    this.alarm = queues.guard.alarm(() -> queues.mark(this));
    this.lastUsed = queues.now();
  }

  public long id() {
    return id;
  }

  @Override
  public String name() {
    return definition.name();
  }

  /** An exclusive queue ends with its client, whatever was declared. */
  @Override
  public boolean durable() {
    return definition.durable() && !definition.exclusive();
  }

  public QueueDefinition definition() {
    return definition;
  }

  public QueueSettings settings() {
    return settings;
  }

  public boolean isDeleted() {
    return deleted;
  }

  public boolean isPaused() {
    return paused;
  }

  public Traffic traffic() {
    return traffic;
  }

  public Depth depth() {
    return new Depth(
        backlog.readyCount(),
        backlog.readyBytes(),
        backlog.unsettledCount(),
        backlog.waitingCount());
  }

  public List<Consumer> consumers() {
    return consumers.list();
  }

  public boolean isActive(Consumer consumer) {
    return consumers.isActive(consumer);
  }

  public QueueStatus status() {
    return new QueueStatus(name(), backlog.readyCount(), consumers.size());
  }

  /** The policy is given in the form of arguments. A new time to live is for new messages. */
  public void applyPolicy(FieldTable policy) {
    settings = QueueSettings.of(definition, policy, description);
    queues.mark(this);
  }

  /** A paused queue takes messages in and hands none out. Only {@link Queues#pause} records it. */
  public void setPaused(boolean paused) {
    this.paused = paused;
    queues.mark(this);
  }

  /** Restarts the clock of {@code x-expires}. */
  public void touch() {
    lastUsed = queues.now();
  }

  // Messages coming in

  public Intake intake() {
    return intake;
  }

  void turnAway(Message message) {
    if (settings.overflow() == Overflow.REJECT_PUBLISH_DLX) {
      host.died(this, message, DeathReason.MAXLEN);
    }
  }

  Entry append(Message message, boolean persistent) {
    int priority =
        settings.maxPriority() == 0 ? 0 : settings.laneFor(message.properties().priority());
    Lane lane = lane(priority);
    Entry entry =
        append(lane, lane.nextSequence(), message, keeps(persistent), host.expiryOf(this, message));
    if (entry.expiresOutOfTurn()) {
      queues.watch(entry, entry.expiresAt());
    }
    traffic.published++;
    queues.mark(this);
    return entry;
  }

  Entry append(Lane lane, long sequence, Message message, boolean persistent, long expiresAt) {
    intake.remember(message, persistent);
    return lane.append(sequence, message, persistent, expiresAt);
  }

  private boolean keeps(boolean persistent) {
    return durable() && (persistent || settings.quorum());
  }

  void hideUntilDurable(Entry entry) {
    if (backlog.levelOf(entry).hide(entry, queues.store)) {
      queues.markWhenDurable(this);
    }
  }

  // Messages going out

  public void addConsumer(Consumer consumer) {
    if (consumers.conflictWith(consumer)) {
      throw ACCESS_REFUSED.because(description + " in exclusive use");
    }
    consumers.add(consumer);
    queues.mark(this);
  }

  public void removeConsumer(Consumer consumer) {
    consumers.remove(consumer);
    touch();
    queues.mark(this);
    if (definition.autoDelete() && consumers.size() == 0 && !deleted) {
      host.abandoned(this);
    }
  }

  /** The consumer may have room again. */
  public void wake(Consumer consumer) {
    if (!consumer.inLine) {
      consumers.wake(consumer);
      queues.mark(this);
    }
  }

  void wakeAll() {
    consumers.list().forEach(this::wake);
  }

  /** Takes the next message that has not expired, even from a paused queue. */
  public @Nullable Entry poll() {
    for (int done = 0; queues.mayGoOn(this, done); done++) {
      Entry entry = backlog.poll();
      if (entry == null || entry.expiresAt() == Alarm.NEVER || entry.expiresAt() >= queues.now()) {
        return entry;
      }
      kill(entry, DeathReason.EXPIRED);
    }
    return null;
  }

  /** Shows the ready messages in order, taking none, until the visitor says to stop. */
  public void browse(BiPredicate<Entry, Message> visitor) {
    backlog.browse(Place.FIRST, visitor);
  }

  /** Like {@link #browse}, from a place on, and without what is not yet committed on disk. */
  public void browseFrom(Place from, BiPredicate<Entry, Message> visitor) {
    backlog.browse(
        from,
        (entry, message) ->
            !backlog.levelOf(entry).isHidden(entry, queues.store) && visitor.test(entry, message));
  }

  /** Removes the ready message at a place, and says whether there was one. */
  public boolean removeAt(Place place) {
    Entry entry = backlog.takeAt(place);
    if (entry != null) {
      backlog.remove(entry);
    }
    return entry != null;
  }

  /** Returns how many messages were ready or waiting for a retry. */
  public long purge() {
    return backlog.purge();
  }

  // Entries that were taken. Those of a deleted queue are ignored.

  public void settle(Entry entry, Outcome outcome) {
    if (deleted) {
      return;
    }
    switch (outcome) {
      case ACK -> {
        traffic.acknowledged++;
        backlog.remove(entry);
      }
      case REJECT -> kill(entry, DeathReason.REJECTED);
      case REQUEUE -> requeue(entry);
    }
  }

  /** Removes the message, and neither counts it as acknowledged nor dead-letters it. */
  public void remove(Entry entry) {
    if (!deleted) {
      backlog.remove(entry);
    }
  }

  public void recordFailures(Entry entry, int failures, long delayMillis) {
    if (!deleted) {
      backlog.recordFailures(entry, failures, delayMillis > 0 ? queues.now() + delayMillis : 0);
    }
  }

  /** Returns the message to its place, once any retry delay is over. */
  public void putBack(Entry entry) {
    if (deleted) {
      return;
    }
    if (entry.expiresAt() <= queues.now()) {
      kill(entry, DeathReason.EXPIRED);
    } else {
      backlog.putBack(entry);
      queues.mark(this);
    }
  }

  private void requeue(Entry entry) {
    entry.markRedelivered();
    if (settings.countsDeliveries()) {
      int failures = (int) Math.min(entry.failures() + 1L, Integer.MAX_VALUE);
      if (failures > settings.deliveryLimit()) {
        kill(entry, DeathReason.DELIVERY_LIMIT);
        return;
      }
      recordFailures(entry, failures, settings.delayAfter(failures));
    }
    putBack(entry);
  }

  private void kill(Entry entry, DeathReason reason) {
    Message message = host.mourns(this, reason) ? entry.lane().read(entry) : null;
    backlog.remove(entry);
    if (message != null) {
      host.died(this, message, reason);
    }
  }

  // Work that the queue does by itself

  /** Delivers first, so that a message with no time or no room to live can still be handed over. */
  void work() {
    boolean handingOver = !paused && dispatch();
    if (!handingOver) {
      tidy();
    }
    alarm.ringBy(backlog.nextExpiry());
    if (settings.expires() != UNLIMITED && consumers.size() == 0) {
      if (lastUsed + settings.expires() <= queues.now()) {
        host.abandoned(this);
      } else {
        alarm.ringBy(lastUsed + settings.expires());
      }
    }
  }

  /** Gives up what has expired and what exceeds the limits. */
  public void tidy() {
    for (int done = 0; queues.mayGoOn(this, done); done++) {
      Entry entry = backlog.pollExpired();
      DeathReason reason = DeathReason.EXPIRED;
      if (entry == null && intake.mustDropHead()) {
        entry = backlog.poll();
        reason = DeathReason.MAXLEN;
      }
      if (entry == null) {
        return;
      }
      kill(entry, reason);
    }
  }

  /** Says whether a consumer is still waiting for a message that it is about to get. */
  private boolean dispatch() {
    for (int done = 0; backlog.readyCount() > 0; done++) {
      Consumer consumer = consumers.next(canTake);
      if (consumer == null) {
        return false;
      }
      Entry entry = queues.mayDeliverMore(this, done) ? poll() : null;
      if (entry == null) {
        return true;
      }
      consumers.rotate();
      consumer.accept(entry);
    }
    return false;
  }

  private boolean canTake(Consumer consumer) {
    return consumer.hasRoom()
        && (!queues.isScarce()
            || queues.mayHoldMore(this, consumer.unsettled() + backlog.waitingCount()));
  }

  void onDeadline(int priority, long sequence) {
    Entry expired = backlog.onDeadline(priority, sequence);
    if (expired != null) {
      kill(expired, DeathReason.EXPIRED);
    }
    queues.mark(this);
  }

  void discardContents() {
    deleted = true;
    alarm.cancel();
    backlog.delete();
  }

  void delete() {
    discardContents();
    for (Consumer consumer : consumers.list()) {
      consumers.remove(consumer);
      consumer.queueDeleted();
    }
  }

  // Checkpoints and recovery

  Lane lane(int priority) {
    return backlog.level(priority).lane;
  }

  void checkpoint(Journal out, SegmentSnapshot segments) throws IOException {
    backlog.checkpoint(out, segments);
    intake.checkpoint(out);
    if (paused) {
      out.record(RecordType.PAUSE).number(id).flag(true);
    }
  }

  void recovered(boolean clean, Set<Entry> prepared) {
    backlog.recovered(clean, prepared);
    queues.mark(this);
  }

  /** Such as {@code queue 'q' in vhost '/'}. */
  @Override
  public String toString() {
    return description;
  }
}
