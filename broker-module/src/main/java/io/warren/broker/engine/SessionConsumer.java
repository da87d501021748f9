package io.warren.broker.engine;

import io.warren.broker.engine.queue.Consumer;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.session.Session;
import io.warren.broker.session.Subscription;
import io.warren.broker.store.segment.Entry;

/** One session's consumer on one queue. */
public final class SessionConsumer extends Consumer {
  final Queue queue;
  int unsettled;

  private final EngineSession session;
  private final Subscription subscription;
  private final int prefetch;

  SessionConsumer(
      EngineSession session, Queue queue, Subscription subscription, int prefetch, long priority) {
    super(priority, subscription.exclusive());
    this.session = session;
    this.queue = queue;
    this.subscription = subscription;
    this.prefetch = prefetch;
  }

  public Session session() {
    return session;
  }

  /** With the tag and queue name spelt out. */
  public Subscription subscription() {
    return subscription;
  }

  public int prefetch() {
    return prefetch;
  }

  @Override
  public int unsettled() {
    return unsettled;
  }

  @Override
  protected boolean hasRoom() {
    return (prefetch == 0 || unsettled < prefetch) && session.hasRoom();
  }

  @Override
  protected void accept(Entry entry) {
    session.deliver(this, entry);
  }

  @Override
  protected void queueDeleted() {
    session.queueDeleted(this);
  }
}
