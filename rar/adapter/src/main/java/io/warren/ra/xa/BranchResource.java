package io.warren.ra.xa;

import static io.warren.ra.xa.BranchTable.error;
import static javax.transaction.xa.XAException.XAER_INVAL;
import static javax.transaction.xa.XAException.XAER_PROTO;

import io.warren.broker.session.BranchId;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** The {@link XAResource} of a connection or an endpoint. It works on one branch at a time. */
public sealed class BranchResource implements XAResource {
  private final BranchTable table;
  private volatile @Nullable XaBranch latest;
  private volatile int timeoutSeconds;
  private volatile boolean scanning;

  BranchResource(BranchTable table) {
    this.table = table;
  }

  /** The work of the branch that it is associated with now, if any. */
  public @Nullable UnitOfWork work() {
    XaBranch branch = latest;
    return branch != null && branch.isActive(this) ? branch.work : null;
  }

  @Override
  public void start(Xid xid, int flags) throws XAException {
    BranchId id = idOf(xid);
    if (flags != TMNOFLAGS && flags != TMJOIN && flags != TMRESUME) {
      throw badFlags("start", flags);
    } else if (work() != null) {
      throw error(XAER_PROTO, "This resource is still working on a branch");
    }
    XaBranch branch;
    if (flags == TMNOFLAGS) {
      branch = table.start(id, timeoutSeconds);
    } else {
      branch = table.find(id);
      if (flags == TMRESUME && !branch.isSuspended(this)) {
        throw error(XAER_PROTO, "This resource has not suspended branch " + id);
      }
      table.checkOpen(branch);
    }
    branch.join(this);
    latest = branch;
  }

  @Override
  public void end(Xid xid, int flags) throws XAException {
    if (flags != TMSUCCESS && flags != TMFAIL && flags != TMSUSPEND) {
      throw badFlags("end", flags);
    }
    XaBranch branch = table.find(idOf(xid));
    if (!(flags == TMSUSPEND ? branch.suspend(this) : branch.leave(this))) {
      throw error(XAER_PROTO, "This resource is not working on branch " + branch.id);
    }
    if (flags == TMFAIL) {
      branch.work.rollback();
    }
  }

  @Override
  public int prepare(Xid xid) throws XAException {
    return table.prepare(idOf(xid)) ? XA_OK : XA_RDONLY;
  }

  @Override
  public void commit(Xid xid, boolean onePhase) throws XAException {
    if (onePhase) {
      table.commitInOnePhase(idOf(xid));
    } else {
      table.commit(idOf(xid));
    }
  }

  @Override
  public void rollback(Xid xid) throws XAException {
    table.rollback(idOf(xid));
  }

  @Override
  public void forget(Xid xid) throws XAException {
    table.forget(idOf(xid));
  }

  /** The first call of a scan returns everything, inbound branches too, and later ones nothing. */
  @Override
  public Xid[] recover(int flags) throws XAException {
    if ((flags & ~(TMSTARTRSCAN | TMENDRSCAN)) != 0) {
      throw badFlags("recover", flags);
    }
    boolean first = (flags & TMSTARTRSCAN) != 0 || !scanning;
    Xid[] found =
        first ? table.recover().stream().map(BranchXid::new).toArray(Xid[]::new) : new Xid[0];
    scanning = (flags & TMENDRSCAN) == 0;
    return found;
  }

  @Override
  public boolean isSameRM(@Nullable XAResource other) throws XAException {
    if (other instanceof Probe probe) {
      probe.matched = probe.isOf(table);
      return probe.matched;
    } else if (other instanceof BranchResource ours) {
      return ours.table == table;
    }
    // WildFly wraps a pool's resources, so only the other side can reach what is inside.
    Probe probe = new Probe(table);
    return other != null && other.isSameRM(probe) && probe.matched;
  }

  boolean isOf(BranchTable other) {
    return table == other;
  }

  @Override
  public int getTransactionTimeout() {
    return timeoutSeconds;
  }

  @Override
  public boolean setTransactionTimeout(int seconds) throws XAException {
    if (seconds < 0) {
      throw error(XAER_INVAL, "A timeout cannot be negative: " + seconds);
    }
    timeoutSeconds = seconds;
    return true;
  }

  private static BranchId idOf(@Nullable Xid xid) throws XAException {
    if (xid == null) {
      throw error(XAER_INVAL, "The Xid is null");
    }
    return BranchId.of(xid.getFormatId(), xid.getGlobalTransactionId(), xid.getBranchQualifier());
  }

  private static XAException badFlags(String method, int flags) {
    return error(XAER_INVAL, method + " does not take the flags 0x" + Integer.toHexString(flags));
  }

  /** Finds out whether a foreign resource is a wrapper around one of ours. It never asks back. */
  private static final class Probe extends BranchResource {
    boolean matched;

    Probe(BranchTable table) {
      super(table);
    }

    @Override
    public boolean isSameRM(@Nullable XAResource other) {
      matched = other instanceof BranchResource ours && ours.isOf(super.table);
      return matched;
    }
  }
}
