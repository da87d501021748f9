package io.warren.broker.amqp.server;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Bounds what waits to be written over all connections. Beyond its share it is tight, and each
 * connection may queue only a little. A largest message beyond that it is exhausted: no message is
 * sent, and connections that have stopped reading are dropped.
 */
final class OutboundBudget {
  private final Limits limits;
  private final Set<Outbox> outboxes = new LinkedHashSet<>();
  private final Set<Outbox> waiting = new LinkedHashSet<>();
  private final Countdown stallCheck;
  private long total;
  private long uncommittedReturns;

  OutboundBudget(ScheduledExecutorService loop, Limits limits) {
    this.limits = limits;
    this.stallCheck = new Countdown(loop, this::dropStalled);
  }

  void join(Outbox outbox) {
    outboxes.add(outbox);
  }

  void leave(Outbox outbox) {
    outboxes.remove(outbox);
    waiting.remove(outbox);
  }

  boolean isTight() {
    return total >= limits.bufferShare();
  }

  /** Whether a message may be queued. If not, the outbox is told when to ask again. */
  boolean admits(Outbox outbox) {
    if (total < ceiling()) {
      return true;
    }
    waiting.add(outbox);
    watchForStalls();
    return false;
  }

  void add(long bytes) {
    total += bytes;
    if (bytes < 0 && !waiting.isEmpty() && total < ceiling()) {
      waiting.forEach(Outbox::announceRoom);
      waiting.clear();
      stallCheck.cancel();
    }
  }

  /** Counts returned messages that wait for a commit, unless there is no room for them. */
  boolean addUncommittedReturns(long bytes) {
    if (bytes > 0 && uncommittedReturns + bytes > ceiling()) {
      return false;
    }
    uncommittedReturns += bytes;
    return true;
  }

  private long ceiling() {
    return 2 * limits.bufferShare() + limits.messageSize();
  }

  private void watchForStalls() {
    if (!limits.stall().isZero()) {
      stallCheck.set(limits.stall().dividedBy(4));
    }
  }

  private void dropStalled() {
    List<Outbox> stalled =
        outboxes.stream()
            .filter(outbox -> outbox.isStalledFor(limits.stall()))
            .sorted(Comparator.comparingLong(Outbox::backlog).reversed())
            .toList();
    for (Outbox outbox : stalled) {
      // Freeing less would let the very next message stop everybody again.
      if (total >= ceiling() - limits.messageSize()) {
        outbox.drop();
      }
    }
    if (!waiting.isEmpty()) {
      watchForStalls();
    }
  }
}
