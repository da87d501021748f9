package io.warren.broker.engine.queue;

import io.warren.broker.store.segment.Entry;

/** A consumer as its queue sees it. */
public abstract class Consumer {
  final long priority;
  final boolean exclusive;
  long turn;
  boolean inLine;

  protected Consumer(long priority, boolean exclusive) {
    this.priority = priority;
    this.exclusive = exclusive;
  }

  /** Having said no, it is not asked again until it is {@linkplain Queue#wake woken}. */
  protected abstract boolean hasRoom();

  protected abstract int unsettled();

  /** Takes over a taken entry, which it must settle or put back. */
  protected abstract void accept(Entry entry);

  protected abstract void queueDeleted();
}
