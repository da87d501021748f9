package io.warren.ra.xa;

import static javax.transaction.xa.XAException.XAER_DUPID;
import static javax.transaction.xa.XAException.XAER_NOTA;
import static javax.transaction.xa.XAException.XAER_PROTO;
import static javax.transaction.xa.XAException.XAER_RMFAIL;
import static javax.transaction.xa.XAException.XA_HEURCOM;
import static javax.transaction.xa.XAException.XA_HEURRB;
import static javax.transaction.xa.XAException.XA_RBCOMMFAIL;
import static javax.transaction.xa.XAException.XA_RBROLLBACK;
import static javax.transaction.xa.XAException.XA_RBTIMEOUT;
import static javax.transaction.xa.XAException.XA_RETRY;

import io.warren.api.AmqpException;
import io.warren.broker.session.BranchId;
import io.warren.ra.link.Backend;
import io.warren.ra.link.Backend.Resolution;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.OutcomeUnknownException;
import io.warren.ra.xa.UnitOfWork.State;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.transaction.xa.XAException;

/**
 * The XA branches of one broker, whichever resource started them. The broker hears of a branch only
 * when it is prepared, and is from then on the authority on it.
 */
public final class BranchTable {
  /** How long a branch that timed out is remembered, to tell its manager what happened. */
  private static final long REMEMBER_SECONDS = 3600;

  private final Backend backend;
  private final Map<BranchId, XaBranch> branches = new ConcurrentHashMap<>();

  public BranchTable(Backend backend) {
    this.backend = backend;
  }

  public Backend backend() {
    return backend;
  }

  public BranchResource newResource() {
    return new BranchResource(this);
  }

  /** Rolls back the unprepared branches that have timed out. Call it now and then. */
  public void expire() {
    for (XaBranch branch : branches.values()) {
      if (branch.work.state() != State.IN_DOUBT
          && isRolledBack(branch)
          && branch.isOverdue(REMEMBER_SECONDS)) {
        drop(branch);
      }
    }
  }

  XaBranch start(BranchId id, int timeoutSeconds) throws XAException {
    XaBranch branch = new XaBranch(id, new UnitOfWork(backend), timeoutSeconds);
    if (branches.putIfAbsent(id, branch) != null) {
      throw error(XAER_DUPID, "Branch " + id + " exists already");
    }
    return branch;
  }

  XaBranch find(BranchId id) throws XAException {
    XaBranch branch = branches.get(id);
    if (branch == null) {
      throw unknown(id);
    }
    return branch;
  }

  /** Refuses a branch that can take no more work. */
  void checkOpen(XaBranch branch) throws XAException {
    if (isRolledBack(branch)) {
      throw branch.isOverdue(0)
          ? error(XA_RBTIMEOUT, "Branch " + branch.id + " timed out")
          : error(XA_RBROLLBACK, "Branch " + branch.id + " can only roll back");
    } else if (branch.work.state() != State.OPEN) {
      throw error(XAER_PROTO, "Branch " + branch.id + " is prepared");
    }
  }

  private static boolean isRolledBack(XaBranch branch) {
    return branch.isOverdue(0) ? branch.work.rollback() : branch.work.state() == State.ROLLED_BACK;
  }

  /** Returns false for a branch that changed nothing, which is then forgotten. */
  boolean prepare(BranchId id) throws XAException {
    XaBranch branch = find(id);
    try {
      checkEnded(branch);
      return branch.work.prepare(id);
    } catch (AmqpException e) {
      throw failed(e);
    } finally {
      dropIfOver(branch);
    }
  }

  void commitInOnePhase(BranchId id) throws XAException {
    XaBranch branch = find(id);
    try {
      checkEnded(branch);
      branch.work.commit();
    } catch (OutcomeUnknownException e) {
      drop(branch);
      throw failed(e);
    } catch (AmqpException e) {
      // Not XA_RBCOMMFAIL, at which Payara sleeps for a minute and commits again.
      throw error(XA_RBROLLBACK, e);
    } finally {
      dropIfOver(branch);
    }
  }

  private void checkEnded(XaBranch branch) throws XAException {
    checkOpen(branch);
    if (branch.hasActiveResources()) {
      throw error(XAER_PROTO, "Branch " + branch.id + " has not been ended");
    }
  }

  void commit(BranchId id) throws XAException {
    XaBranch branch = branches.get(id);
    if (branch != null && branch.work.state() != State.IN_DOUBT) {
      throw error(XAER_PROTO, "Branch " + id + " is not prepared");
    }
    finish(id, true);
  }

  void rollback(BranchId id) throws XAException {
    XaBranch branch = branches.get(id);
    if (branch != null && branch.work.rollback()) {
      drop(branch);
    } else {
      finish(id, false);
    }
  }

  private void finish(BranchId id, boolean commit) throws XAException {
    Resolution resolution;
    try {
      resolution = backend.finish(id, commit);
    } catch (AmqpException e) {
      if (!commit) {
        branches.remove(id); // Recovery takes it from here.
      }
      // Both managers repeat a commit at XA_RETRY. At XAER_RMFAIL Payara reports that it failed.
      throw error(commit ? XA_RETRY : XAER_RMFAIL, e);
    }
    XaBranch branch = branches.get(id);
    if (branch != null) {
      drop(branch);
      // If the broker no longer knows it, nobody here knows what became of its deliveries.
      if (resolution != Resolution.NO_SUCH_BRANCH) {
        branch.work.ended(
            resolution == Resolution.AS_TOLD ? commit : resolution == Resolution.HEURISTIC_COMMIT);
      }
    }
    switch (resolution) {
      case AS_TOLD -> {}
      case NO_SUCH_BRANCH -> throw unknown(id);
      case HEURISTIC_COMMIT -> throw error(XA_HEURCOM, "An operator committed branch " + id);
      case HEURISTIC_ROLLBACK -> throw error(XA_HEURRB, "An operator rolled back branch " + id);
    }
  }

  void forget(BranchId id) throws XAException {
    if (!ask(() -> backend.forget(id))) {
      throw error(XAER_NOTA, "Branch " + id + " has no heuristic outcome");
    }
    branches.remove(id);
  }

  List<BranchId> recover() throws XAException {
    return ask(backend::recover);
  }

  private void dropIfOver(XaBranch branch) {
    State state = branch.work.state();
    if (state == State.COMMITTED || state == State.ROLLED_BACK) {
      drop(branch);
    }
  }

  private void drop(XaBranch branch) {
    branches.remove(branch.id, branch);
    branch.dismissResources();
  }

  /** Whatever goes wrong here leaves the branch as it was, for the manager to try again. */
  private static <T> T ask(Supplier<T> call) throws XAException {
    try {
      return call.get();
    } catch (AmqpException e) {
      throw error(XAER_RMFAIL, e);
    }
  }

  private static XAException failed(AmqpException cause) {
    if (cause instanceof OutcomeUnknownException) {
      return error(XAER_RMFAIL, cause);
    }
    return error(
        cause instanceof BrokerUnavailableException ? XA_RBCOMMFAIL : XA_RBROLLBACK, cause);
  }

  private static XAException unknown(BranchId id) {
    return error(XAER_NOTA, "There is no branch " + id);
  }

  private static XAException error(int code, AmqpException cause) {
    XAException error = error(code, String.valueOf(cause.getMessage()));
    error.initCause(cause);
    return error;
  }

  static XAException error(int code, String message) {
    XAException error = new XAException(message);
    error.errorCode = code;
    return error;
  }
}
