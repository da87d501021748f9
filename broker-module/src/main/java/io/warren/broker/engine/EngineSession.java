package io.warren.broker.engine;

import static io.warren.broker.engine.queue.QueueSettings.LONGEST_TIME;
import static io.warren.broker.engine.queue.QueueSettings.UNLIMITED;
import static io.warren.broker.error.ReplyCode.CHANNEL_ERROR;
import static io.warren.broker.error.ReplyCode.INTERNAL_ERROR;
import static io.warren.broker.error.ReplyCode.NOT_ALLOWED;
import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.engine.queue.Outcome;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.Queues;
import io.warren.broker.engine.transaction.OpenTransaction;
import io.warren.broker.error.BrokerException;
import io.warren.broker.loop.Alarm;
import io.warren.broker.loop.Guard;
import io.warren.broker.message.Arguments;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import io.warren.broker.session.DeathReason;
import io.warren.broker.session.Delivery;
import io.warren.broker.session.Fetched;
import io.warren.broker.session.Publication;
import io.warren.broker.session.Session;
import io.warren.broker.session.SessionListener;
import io.warren.broker.session.Subscription;
import io.warren.broker.session.Topology;
import io.warren.broker.session.Transaction;
import io.warren.broker.store.segment.Entry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session's consumers and deliveries. */
final class EngineSession implements Session {
  private final EngineClient client;
  private final VirtualHost host;
  private final Guard guard;
  private final SessionListener listener;
  private final SessionTopology topology;
  private final Publisher publisher;
  private final Map<String, SessionConsumer> consumers = new LinkedHashMap<>();
  private final Alarm timeoutAlarm;
  private final Unsettled unsettled;

  private @Nullable SessionConsumer lastServed;
  private long lastTag;
  private int consumerPrefetch;
  private int sessionPrefetch;
  private long prefetchBytes = Long.MAX_VALUE;
  private long timeoutMillis = UNLIMITED;
  private boolean closed;
  private boolean broken;

  EngineSession(EngineClient client, SessionListener listener) {
    this.client = client;
    this.host = client.host;
    this.guard = host.engine.guard;
    this.listener = listener;
    this.topology = new SessionTopology(this, client);
    this.publisher = new Publisher(client);
    this.timeoutAlarm = guard.alarm(this::checkTimeout);
    this.unsettled = new Unsettled(this, timeoutAlarm);
  }

  <T extends @Nullable Object> T call(Supplier<T> operation) {
    checkOpen();
    return guard.call(operation);
  }

  void run(Runnable operation) {
    checkOpen();
    guard.run(operation);
  }

  private void checkOpen() {
    if (closed) {
      throw CHANNEL_ERROR.because("the channel is closed");
    }
  }

  @Override
  public Topology topology() {
    return topology;
  }

  @Override
  public Publication publish(Message message, @Nullable Transaction transaction) {
    return call(() -> publisher.publish(message, open(transaction)));
  }

  @Override
  public boolean isRoutable(Message message) {
    return call(() -> publisher.isRoutable(message));
  }

  @Override
  public String consume(Subscription given) {
    return call(
        () -> {
          Names.checkLength("consumer tag", given.tag());
          String tag = given.tag().isEmpty() ? Names.generate("amq.ctag-") : given.tag();
          if (consumers.containsKey(tag)) {
            throw NOT_ALLOWED.because("attempt to reuse consumer tag '" + tag + "'");
          }
          long priority =
              new Arguments(
                      given.arguments(), "a consumer of " + host.describe("queue", given.queue()))
                  .integer("x-priority", Long.MIN_VALUE, Long.MAX_VALUE, 0);
          Queue queue =
              given.queue().equals(Names.DIRECT_REPLY)
                  ? publisher.openReplyQueue(given.autoAck())
                  : topology.readable(given.queue());
          Subscription subscription =
              new Subscription(
                  queue.name(), tag, given.autoAck(), given.exclusive(), given.arguments());
          SessionConsumer consumer =
              new SessionConsumer(this, queue, subscription, consumerPrefetch, priority);
          queue.addConsumer(consumer);
          consumers.put(tag, consumer);
          return tag;
        });
  }

  @Override
  public void cancel(String consumerTag) {
    guard.runUnlessStopped(() -> stopConsumer(consumerTag));
  }

  private void stopConsumer(String consumerTag) {
    SessionConsumer consumer = consumers.remove(consumerTag);
    if (consumer != null) {
      consumer.queue.removeConsumer(consumer);
    }
  }

  @Override
  public @Nullable Fetched get(String name, boolean autoAck) {
    return this.<@Nullable Fetched>call(
        () -> {
          Queue queue = topology.readable(name);
          if (!autoAck && host.engine.queues.isScarce() && unsettled.size() >= Queues.ALWAYS_HELD) {
            throw PRECONDITION_FAILED.because(
                "unacknowledged messages have used up their share of memory-budget; settle some first");
          }
          queue.touch();
          queue.tidy();
          Entry entry = queue.isPaused() ? null : queue.poll();
          return entry == null
              ? null
              : new Fetched(handOver(queue, entry, null, autoAck), queue.status().messages());
        });
  }

  @Override
  public void prefetchPerConsumer(int count) {
    consumerPrefetch = count;
  }

  @Override
  public void prefetchPerSession(int count) {
    sessionPrefetch = count;
    resume();
  }

  @Override
  public void prefetchBytes(long bytes) {
    prefetchBytes = Math.max(1, bytes);
    resume();
  }

  @Override
  public void acknowledgementTimeout(long millis) {
    timeoutMillis = millis == 0 ? UNLIMITED : Math.min(millis, LONGEST_TIME);
  }

  @Override
  public void resume() {
    // The first to be woken may use up the session's room, so whoever did that last goes last.
    if (lastServed != null && consumers.remove(lastServed.subscription().tag(), lastServed)) {
      consumers.put(lastServed.subscription().tag(), lastServed);
    }
    lastServed = null;
    consumers.values().forEach(consumer -> consumer.queue.wake(consumer));
  }

  @Override
  public void ack(long tag, boolean multiple, @Nullable Transaction transaction) {
    run(() -> unsettled.settle(tag, multiple, Outcome.ACK, open(transaction)));
  }

  @Override
  public void reject(
      long tag, boolean multiple, boolean requeue, @Nullable Transaction transaction) {
    Outcome outcome = requeue ? Outcome.REQUEUE : Outcome.REJECT;
    run(() -> unsettled.settle(tag, multiple, outcome, open(transaction)));
  }

  @Override
  public void recover() {
    reject(0, true, true, null);
  }

  @Override
  public void release(long tag) {
    run(
        () -> {
          Unsettled.Held held = unsettled.take(tag);
          held.queue.putBack(held.entry);
        });
  }

  @Override
  public void recordFailures(long tag, int failures) {
    run(
        () -> {
          Unsettled.Held held = unsettled.get(tag);
          held.queue.recordFailures(held.entry, Math.max(0, failures), 0);
        });
  }

  @Override
  public void retry(long tag, int failures, long delayMillis) {
    run(
        () -> {
          Unsettled.Held held = unsettled.take(tag);
          held.entry.markRedelivered();
          held.queue.recordFailures(
              held.entry, Math.max(0, failures), Math.min(delayMillis, LONGEST_TIME));
          held.queue.putBack(held.entry);
        });
  }

  @Override
  public void deadLetter(long tag, DeathReason reason, FieldTable headers) {
    run(
        () -> {
          Unsettled.Held held = unsettled.take(tag);
          if (!held.queue.isDeleted()) {
            Message message = held.entry.lane().read(held.entry);
            MessageProperties properties = message.properties();
            FieldTable all = properties.headers().withAll(headers.without("x-death"));
            held.queue.remove(held.entry);
            host.deadLetters.sendOn(
                held.queue, message.withProperties(properties.with(Property.HEADERS, all)), reason);
          }
        });
  }

  @Override
  public void close() {
    guard.runUnlessStopped(this::end);
  }

  void end() {
    closed = true;
    client.sessions.remove(this);
    List.copyOf(consumers.keySet()).forEach(this::stopConsumer);
    unsettled.close();
  }

  SessionLoad load() {
    return new SessionLoad(consumers.size(), unsettled.size());
  }

  boolean hasRoom() {
    return !broken && !isAtSessionLimit(0, 0) && listener.canReceive();
  }

  private boolean isAtSessionLimit(int justFreed, int bytesJustFreed) {
    return (sessionPrefetch != 0 && unsettled.fromConsumers() + justFreed >= sessionPrefetch)
        || unsettled.bytesFromConsumers() + bytesJustFreed >= prefetchBytes;
  }

  void roomFreed(SessionConsumer consumer, int bytes) {
    if (isAtSessionLimit(1, bytes)) {
      resume();
    } else {
      consumer.queue.wake(consumer);
    }
  }

  void deliver(SessionConsumer consumer, Entry entry) {
    lastServed = consumer;
    Subscription subscription = consumer.subscription();
    Delivery delivery = handOver(consumer.queue, entry, consumer, subscription.autoAck());
    try {
      listener.deliver(subscription.tag(), delivery);
    } catch (RuntimeException e) {
      broken = true;
      BrokerException cause =
          e instanceof BrokerException refusal
              ? refusal
              : INTERNAL_ERROR.because("a delivery failed: " + e);
      guard.turn(() -> abort(cause)).request();
    }
  }

  void queueDeleted(SessionConsumer consumer) {
    String tag = consumer.subscription().tag();
    consumers.remove(tag);
    Engine.callBack(() -> listener.cancelled(tag));
  }

  private Delivery handOver(
      Queue queue, Entry entry, @Nullable SessionConsumer consumer, boolean autoAck) {
    Message message = entry.lane().read(entry).withoutBcc();
    if (entry.failures() > 0 && queue.settings().countsDeliveries()) {
      message =
          message.withProperties(
              message.properties().withHeader("x-delivery-count", (long) entry.failures()));
    }
    Delivery delivery = new Delivery(++lastTag, message, entry.redelivered(), entry.failures());
    queue.traffic().countDelivery(delivery.redelivered());
    if (autoAck) {
      queue.remove(entry);
    } else {
      long own = queue.settings().consumerTimeout();
      long timeout = own != UNLIMITED ? own : timeoutMillis;
      unsettled.add(
          lastTag,
          queue,
          entry,
          consumer,
          timeout == UNLIMITED ? Alarm.NEVER : guard.now() + timeout);
    }
    return delivery;
  }

  private void checkTimeout() {
    Unsettled.Held urgent = unsettled.mostUrgent();
    if (urgent != null && urgent.deadline > guard.now()) {
      timeoutAlarm.ringBy(urgent.deadline);
    } else if (urgent != null) {
      abort(
          PRECONDITION_FAILED.because(
              "delivery acknowledgement timed out for tag %d from %s"
                  .formatted(urgent.tag, urgent.queue)));
    }
  }

  private void abort(BrokerException cause) {
    if (!closed) {
      end();
      Engine.callBack(() -> listener.closed(cause));
    }
  }

  private static @Nullable OpenTransaction open(@Nullable Transaction transaction) {
    return transaction == null ? null : OpenTransaction.of(transaction);
  }
}
