package io.warren.broker.engine.transaction;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.error.BrokerException;
import io.warren.broker.message.Message;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.Transaction;
import java.util.List;

/** A transaction that is still gathering work. Nothing of it is in the log. */
public final class OpenTransaction implements Transaction {
  private final Transactions transactions;
  private final Work work = new Work();
  private boolean ended;

  OpenTransaction(Transactions transactions) {
    this.transactions = transactions;
  }

  /** The engine's side of a transaction, which must not have ended. */
  public static OpenTransaction of(Transaction transaction) {
    if (transaction instanceof OpenTransaction open && !open.ended) {
      return open;
    }
    throw PRECONDITION_FAILED.because("the transaction has already ended");
  }

  public void add(Message message, List<Queue> targets) {
    transactions.admit(work, Work.weightOf(message, targets));
    work.add(message, targets);
  }

  public void add(Settlement settlement) {
    work.add(settlement);
  }

  @Override
  public boolean isEmpty() {
    return work.publishCount() == 0 && work.settlements().isEmpty();
  }

  @Override
  public void absorb(Transaction other) {
    OpenTransaction source = of(other);
    of(this).work.addAll(source.work);
    source.ended = true;
  }

  @Override
  public void commit() {
    end(() -> transactions.commit(work));
  }

  @Override
  public void prepare(BranchId id, String owner) {
    end(() -> transactions.prepare(id, owner, work));
  }

  @Override
  public void rollback() {
    if (!ended) {
      ended = true;
      transactions.guard.runUnlessStopped(() -> transactions.rollback(work));
    }
  }

  private void end(Runnable ending) {
    transactions.guard.run(
        () -> {
          of(this).ended = true;
          try {
            work.reserve(false);
            ending.run();
          } catch (BrokerException e) {
            transactions.rollback(work);
            throw e;
          }
        });
  }
}
