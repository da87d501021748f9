package io.warren.ra.xa;

import io.warren.api.AmqpException;
import io.warren.broker.session.BranchId;
import io.warren.ra.link.Backend;
import io.warren.ra.link.Changes;
import io.warren.ra.link.OutcomeUnknownException;
import io.warren.ra.link.Received;
import io.warren.ra.link.Send;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sends and acknowledgements of one transaction, local or XA, and how it ended. */
public final class UnitOfWork {
  /** How far it has come. */
  public enum State {
    OPEN,
    /** Prepared, or committed without an answer. */
    IN_DOUBT,
    COMMITTED,
    ROLLED_BACK
  }

  private final Backend backend;
  private final List<Send> sends = new ArrayList<>();
  private final List<Received> acknowledgements = new ArrayList<>();
  private final List<Received> requeuedOnRollback = new ArrayList<>();
  private long weight;
  private volatile State state = State.OPEN;
  private volatile @Nullable AmqpException failure;

  public UnitOfWork(Backend backend) {
    this.backend = backend;
  }

  public State state() {
    return state;
  }

  /** Why the broker would not commit it, if it would not. */
  public @Nullable AmqpException failure() {
    return failure;
  }

  /** Throws if it can take no more work. */
  public void checkOpen() {
    if (state != State.OPEN) {
      throw new AmqpException(
          state == State.ROLLED_BACK
              ? "The transaction has been rolled back; it may have timed out"
              : "The transaction has ended");
    }
  }

  public synchronized void send(Send send) {
    checkOpen();
    if (weight + send.message().weight() > backend.maxTransactionBytes()) {
      throw new AmqpException(
          "A transaction may send %d bytes. Commit more often, or raise memory-budget"
              .formatted(backend.maxTransactionBytes()));
    }
    weight += send.message().weight();
    sends.add(send);
  }

  /** Acknowledges a delivery at commit. After a rollback, the caller has to settle it. */
  public synchronized void acknowledge(Received received) {
    checkOpen();
    acknowledgements.add(received);
  }

  /** Acknowledges a delivery at commit, and requeues it after a rollback. */
  public synchronized void consume(Received received) {
    acknowledge(received);
    requeuedOnRollback.add(received);
  }

  /** Commits in one phase. If it throws, the state tells whether it was rolled back. */
  public synchronized void commit() {
    checkOpen();
    Changes changes = changes();
    if (!changes.isEmpty()) {
      submit(() -> backend.commit(changes));
    }
    ended(true);
  }

  /** Prepares it and returns true, or ends it and returns false if it changes nothing. */
  synchronized boolean prepare(BranchId id) {
    checkOpen();
    Changes changes = changes();
    if (changes.isEmpty()) {
      ended(true);
      return false;
    }
    submit(() -> backend.prepare(changes, id));
    sends.clear();
    return true;
  }

  /** Rolls it back if it is still open, and says whether it is now rolled back. */
  public synchronized boolean rollback() {
    if (state == State.OPEN) {
      ended(false);
    }
    return state == State.ROLLED_BACK;
  }

  /** Takes note of its outcome, unless it has one. */
  synchronized void ended(boolean committed) {
    if (state == State.COMMITTED || state == State.ROLLED_BACK) {
      return;
    }
    state = committed ? State.COMMITTED : State.ROLLED_BACK;
    if (!committed) {
      requeuedOnRollback.forEach(Received::requeue);
    }
    sends.clear();
    acknowledgements.clear();
    requeuedOnRollback.clear();
  }

  private Changes changes() {
    return new Changes(List.copyOf(sends), List.copyOf(acknowledgements));
  }

  private void submit(Runnable call) {
    state = State.IN_DOUBT;
    try {
      call.run();
    } catch (AmqpException e) {
      failure = e;
      if (!(e instanceof OutcomeUnknownException)) {
        ended(false);
      }
      throw e;
    }
  }
}
