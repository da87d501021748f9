package io.warren.broker.session;

import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * A conversation with a virtual host, like an AMQP channel. A refusal changes nothing and leaves
 * the session usable. Where a method takes a transaction, null means that it takes effect now.
 */
public interface Session {
  Topology topology();

  /** Routes the message now, even in a transaction. Ask {@link Gateway#pressure} first. */
  Publication publish(Message message, @Nullable Transaction transaction);

  /** Makes the checks of {@link #publish} and says whether a queue matches, changing nothing. */
  boolean isRoutable(Message message);

  /** Starts a consumer and returns its tag. Nothing is delivered before this returns. */
  String consume(Subscription subscription);

  /** Stops a consumer, if it exists. Its unacknowledged deliveries stay with the session. */
  void cancel(String consumerTag);

  /** Takes the next ready message, if there is one. */
  @Nullable Fetched get(String queue, boolean autoAck);

  /** Limits the unacknowledged deliveries of each consumer started later. 0 means no limit. */
  void prefetchPerConsumer(int count);

  /** Limits the unacknowledged deliveries of all consumers together. 0 means no limit. */
  void prefetchPerSession(int count);

  /** Delivers no more to its consumers while the bodies that they hold come to this much. */
  void prefetchBytes(long bytes);

  /** Closes the session if a delivery stays unsettled this long. 0, the default, means never. */
  void acknowledgementTimeout(long millis);

  /** The listener {@linkplain SessionListener#canReceive can receive} again. */
  void resume();

  void ack(long tag, boolean multiple, @Nullable Transaction transaction);

  /**
   * Requeues under the queue's delivery limit and retry delay, or else dead-letters. As in
   * RabbitMQ, a queue with no dead-letter exchange drops what is rejected without requeue.
   */
  void reject(long tag, boolean multiple, boolean requeue, @Nullable Transaction transaction);

  /** Requeues every unacknowledged delivery that no transaction has settled. */
  void recover();

  /** Puts back a delivery that nobody looked at. No failure is counted. */
  void release(long tag);

  /** Records a delivery's number of failures, which outlives a restart, and goes on holding it. */
  void recordFailures(long tag, int failures);

  /**
   * Records a delivery's number of failures and puts it back in its place after a delay. The
   * caller's retry policy applies instead of the queue's.
   */
  void retry(long tag, int failures, long delayMillis);

  /**
   * Moves a delivery, with these headers added, to its queue's dead-letter exchange, or parks it if
   * it would reach no queue. It is never dropped.
   */
  void deadLetter(long tag, DeathReason reason, FieldTable headers);

  /**
   * Cancels consumers and requeues what is unacknowledged. A delivery settled in a transaction
   * stays with that transaction, which its owner must still end. Repeating it is harmless.
   */
  void close();
}
