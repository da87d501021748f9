package io.warren.extension.shop;

import jakarta.transaction.TransactionManager;
import javax.naming.InitialContext;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** Another resource in the transaction, which acts once every branch is prepared. */
final class Bystander implements XAResource {
  private final Runnable onCommit;

  Bystander(Runnable onCommit) {
    this.onCommit = onCommit;
  }

  @SuppressWarnings("BanJNDI")
  void enlist() throws Exception {
    boolean wildFly = System.getProperty("jboss.home.dir") != null;
    TransactionManager manager =
        InitialContext.doLookup(
            wildFly ? "java:/TransactionManager" : "java:appserver/TransactionManager");
    manager.getTransaction().enlistResource(this);
  }

  @Override
  public void commit(Xid xid, boolean onePhase) {
    onCommit.run();
  }

  @Override
  public int prepare(Xid xid) {
    return XA_OK;
  }

  @Override
  public boolean isSameRM(XAResource other) {
    return other == this;
  }

  @Override
  public Xid[] recover(int flags) {
    return new Xid[0];
  }

  @Override
  public int getTransactionTimeout() {
    return 0;
  }

  @Override
  public boolean setTransactionTimeout(int seconds) {
    return false;
  }

  @Override
  public void start(Xid xid, int flags) {}

  @Override
  public void end(Xid xid, int flags) {}

  @Override
  public void rollback(Xid xid) {}

  @Override
  public void forget(Xid xid) {}
}
