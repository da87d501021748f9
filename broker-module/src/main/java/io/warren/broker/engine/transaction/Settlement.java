package io.warren.broker.engine.transaction;

import io.warren.broker.engine.queue.Outcome;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.store.segment.Entry;

/** A delivery that a transaction settles if it commits. */
public record Settlement(Queue queue, Entry entry, Outcome outcome, Holder holder) {

  /** Whoever held the delivery. */
  public interface Holder {
    /** Nobody, because the broker has restarted. */
    Holder GONE = committed -> false;

    /** The transaction has ended. After a rollback, says whether it takes the delivery back. */
    boolean transactionEnded(boolean committed);
  }

  void commit() {
    holder.transactionEnded(true);
    queue.settle(entry, outcome);
  }

  void rollback() {
    if (!holder.transactionEnded(false)) {
      queue.settle(entry, Outcome.REQUEUE);
    }
  }

  boolean durable() {
    return entry.persistent() && !queue.isDeleted();
  }
}
