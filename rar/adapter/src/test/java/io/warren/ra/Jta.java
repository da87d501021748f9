package io.warren.ra;

import static javax.transaction.xa.XAResource.TMFAIL;
import static javax.transaction.xa.XAResource.TMJOIN;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMSUCCESS;

import jakarta.resource.ResourceException;
import jakarta.transaction.Status;
import java.util.ArrayList;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** A thread's transaction. It has one branch, and insists that every resource can join that. */
public final class Jta {
  private static final ThreadLocal<Jta> CURRENT = new ThreadLocal<>();

  public final Xid xid = TestXid.next();
  private final List<XAResource> resources = new ArrayList<>();
  private volatile int status = Status.STATUS_ACTIVE;
  private boolean abandoned;
  private boolean vetoed;

  public static Jta begin() {
    CURRENT.set(new Jta());
    return current();
  }

  public static Jta current() {
    return CURRENT.get();
  }

  static int status() {
    return current() == null ? Status.STATUS_NO_TRANSACTION : current().status;
  }

  static void enlist(XAResource resource) throws ResourceException {
    if (status() != Status.STATUS_ACTIVE) {
      return;
    }
    List<XAResource> resources = current().resources;
    try {
      boolean join = !resources.isEmpty() && resources.get(0).isSameRM(resource);
      resource.start(current().xid, join ? TMJOIN : TMNOFLAGS);
      resources.add(resource);
    } catch (XAException e) {
      throw new ResourceException(e);
    }
  }

  public void setRollbackOnly() {
    if (status == Status.STATUS_ACTIVE) {
      status = Status.STATUS_MARKED_ROLLBACK;
    }
  }

  /** Makes {@link #complete} stop after prepare. */
  public void leaveInDoubt() {
    abandoned = true;
  }

  /** Makes {@link #complete} roll back after prepare, as if another resource had refused. */
  public void veto() {
    vetoed = true;
  }

  /** Rolls back at once, as WildFly's reaper does, and stays the thread's transaction. */
  public void timeOut() {
    status = Status.STATUS_ROLLEDBACK;
    try {
      end(TMFAIL);
      resources.get(0).rollback(xid);
    } catch (XAException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Commits in one phase, or rolls back if it is marked so. */
  public void complete() throws XAException {
    CURRENT.remove();
    if (status == Status.STATUS_ROLLEDBACK || resources.isEmpty()) {
      return;
    }
    end(TMSUCCESS);
    if (status == Status.STATUS_MARKED_ROLLBACK) {
      resources.get(0).rollback(xid);
    } else if (vetoed) {
      resources.get(0).prepare(xid);
      resources.get(0).rollback(xid);
    } else if (abandoned) {
      resources.get(0).prepare(xid);
    } else {
      resources.get(0).commit(xid, true);
    }
  }

  private void end(int flags) throws XAException {
    for (XAResource resource : resources) {
      resource.end(xid, flags);
    }
  }
}
