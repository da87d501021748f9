package io.warren.ra.xa;

import static java.time.Duration.ZERO;
import static javax.transaction.xa.XAException.XAER_DUPID;
import static javax.transaction.xa.XAException.XAER_INVAL;
import static javax.transaction.xa.XAException.XAER_NOTA;
import static javax.transaction.xa.XAException.XAER_PROTO;
import static javax.transaction.xa.XAException.XAER_RMFAIL;
import static javax.transaction.xa.XAException.XA_HEURCOM;
import static javax.transaction.xa.XAException.XA_HEURRB;
import static javax.transaction.xa.XAException.XA_RBROLLBACK;
import static javax.transaction.xa.XAException.XA_RBTIMEOUT;
import static javax.transaction.xa.XAException.XA_RETRY;
import static javax.transaction.xa.XAResource.TMENDRSCAN;
import static javax.transaction.xa.XAResource.TMFAIL;
import static javax.transaction.xa.XAResource.TMJOIN;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMRESUME;
import static javax.transaction.xa.XAResource.TMSTARTRSCAN;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static javax.transaction.xa.XAResource.TMSUSPEND;
import static javax.transaction.xa.XAResource.XA_OK;
import static javax.transaction.xa.XAResource.XA_RDONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpQueue;
import io.warren.broker.session.Transaction;
import io.warren.ra.Container;
import io.warren.ra.ContainerTest;
import io.warren.ra.TestXid;
import jakarta.resource.spi.ManagedConnection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BranchResourceTest extends ContainerTest {
  private final Xid xid = TestXid.next();
  private XAResource resource;
  private AmqpConnection connection;

  @BeforeEach
  void connect() throws Exception {
    ManagedConnection managed = container.managedConnection();
    resource = managed.getXAResource();
    connection = (AmqpConnection) managed.getConnection(null, null);
  }

  private void send(String text) {
    connection.send("q", AmqpMessage.ofText(text));
  }

  private void sendAndEnd(String text) throws XAException {
    resource.start(xid, TMNOFLAGS);
    send(text);
    resource.end(xid, TMSUCCESS);
  }

  private static void assertFails(int code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(XAException.class, e -> assertThat(e.errorCode).isEqualTo(code));
  }

  @Test
  void commitsInOnePhaseOnce() throws Exception {
    sendAndEnd("a");
    assertThat(container.drain("q")).isEmpty();

    resource.commit(xid, true);

    assertFails(XAER_NOTA, () -> resource.commit(xid, true));
    assertFails(XAER_NOTA, () -> resource.rollback(xid));
    assertThat(container.drain("q")).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void preparedWorkIsHeldAcrossARestartWhileOtherMessagesFlow(boolean commit) throws Exception {
    container.fill("q", "taken");
    resource.start(xid, TMNOFLAGS);
    assertThat(connection.receive("q", ZERO)).isPresent();
    send("sent");
    resource.end(xid, TMSUCCESS);
    assertThat(resource.prepare(xid)).isEqualTo(XA_OK);

    container.restart();
    container.fill("q", "other");
    assertThat(container.drain("q")).containsExactly("other");
    XAResource recovery = container.adapter.getXAResources(null)[0];
    Xid[] found = recovery.recover(TMSTARTRSCAN | TMENDRSCAN);
    assertThat(found).extracting(TestXid::idOf).containsExactly(TestXid.idOf(xid));
    if (commit) {
      recovery.commit(found[0], false);
    } else {
      recovery.rollback(found[0]);
    }

    assertThat(container.drain("q")).containsExactly(commit ? "sent" : "taken");
    assertThat(recovery.recover(TMSTARTRSCAN)).isEmpty();
    assertFails(XAER_NOTA, () -> recovery.commit(xid, false));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void rollbackRequeuesWhatWasReceived(boolean prepared) throws Exception {
    container.fill("q", "a", "b");
    resource.start(xid, TMNOFLAGS);
    connection.receive("q", ZERO);
    send("never");
    resource.end(xid, TMSUCCESS);
    if (prepared) {
      resource.prepare(xid);
    }

    resource.rollback(xid);

    assertThat(container.drain("q")).containsExactly("a", "b");
  }

  @Test
  void votesReadOnlyAndForgetsABranchThatChangedNothing() throws Exception {
    resource.start(xid, TMNOFLAGS);
    connection.receive("q", ZERO);
    resource.end(xid, TMSUCCESS);

    assertThat(resource.prepare(xid)).isEqualTo(XA_RDONLY);
    assertFails(XAER_NOTA, () -> resource.commit(xid, false));
  }

  @Test
  void joinedResourcesShareOneBranch() throws Exception {
    ManagedConnection other = container.managedConnection();
    resource.start(xid, TMNOFLAGS);
    other.getXAResource().start(xid, TMJOIN);
    send("a");
    ((AmqpConnection) other.getConnection(null, null)).send("q", AmqpMessage.ofText("b"));
    resource.end(xid, TMSUCCESS);
    assertFails(XAER_PROTO, () -> resource.commit(xid, true));
    other.getXAResource().end(xid, TMSUCCESS);
    // WildFly ends a joined resource twice.
    other.getXAResource().end(xid, TMSUCCESS);

    other.getXAResource().commit(xid, true);

    assertThat(container.drain("q")).containsExactly("a", "b");
  }

  @Test
  void worksOnAnotherBranchWhileOneIsSuspended() throws Exception {
    Xid inner = TestXid.next();
    resource.start(xid, TMNOFLAGS);
    send("outer 1");
    resource.end(xid, TMSUSPEND);
    resource.start(inner, TMNOFLAGS);
    send("inner");
    resource.end(inner, TMSUCCESS);
    resource.commit(inner, true);
    resource.start(xid, TMRESUME);
    send("outer 2");
    resource.end(xid, TMSUSPEND);
    resource.end(xid, TMSUCCESS);
    resource.commit(xid, true);

    assertThat(container.drain("q")).containsExactly("inner", "outer 1", "outer 2");
  }

  @Test
  void refusesCallsOutOfTurn() throws Exception {
    assertFails(XAER_NOTA, () -> resource.start(xid, TMJOIN));
    assertFails(XAER_NOTA, () -> resource.end(xid, TMSUCCESS));
    assertFails(XAER_NOTA, () -> resource.prepare(xid));
    assertFails(XAER_NOTA, () -> resource.forget(xid));
    assertFails(XAER_INVAL, () -> resource.start(null, TMNOFLAGS));
    assertFails(XAER_INVAL, () -> resource.start(xid, TMFAIL));
    assertFails(XAER_INVAL, () -> resource.end(xid, TMJOIN));
    assertFails(XAER_INVAL, () -> resource.recover(TMJOIN));
    assertFails(XAER_INVAL, () -> resource.setTransactionTimeout(-1));

    resource.start(xid, TMNOFLAGS);
    send("a");
    assertFails(XAER_PROTO, () -> resource.start(TestXid.next(), TMNOFLAGS));
    assertFails(XAER_PROTO, () -> resource.prepare(xid));
    resource.end(xid, TMSUCCESS);
    assertFails(XAER_PROTO, () -> resource.end(xid, TMSUCCESS));
    assertFails(XAER_PROTO, () -> resource.start(xid, TMRESUME));
    assertFails(XAER_DUPID, () -> resource.start(xid, TMNOFLAGS));
    assertFails(XAER_PROTO, () -> resource.commit(xid, false));
    resource.prepare(xid);
    assertFails(XAER_PROTO, () -> resource.prepare(xid));
    assertFails(XAER_PROTO, () -> resource.commit(xid, true));
    assertFails(XAER_PROTO, () -> resource.start(xid, TMJOIN));
    assertFails(XAER_NOTA, () -> resource.forget(xid));

    resource.commit(xid, false);
    assertThat(container.drain("q")).containsExactly("a");
  }

  @Test
  void aFailedBranchCanOnlyRollBack() throws Exception {
    resource.start(xid, TMNOFLAGS);
    send("never");
    resource.end(xid, TMFAIL);

    assertFails(XA_RBROLLBACK, () -> resource.start(xid, TMJOIN));
    assertFails(XA_RBROLLBACK, () -> resource.prepare(xid));
    assertThat(container.drain("q")).isEmpty();
  }

  @Test
  void anotherThreadCanRollBackAnActiveBranch() throws Exception {
    resource.start(xid, TMNOFLAGS);
    send("never");
    var reaper =
        new FutureTask<>(
            () -> {
              resource.rollback(xid);
              return true;
            });
    new Thread(reaper).start();
    reaper.get();

    assertFails(XAER_NOTA, () -> resource.end(xid, TMSUCCESS));
    sendAndEnd("next");
    resource.commit(xid, true);
    assertThat(container.drain("q")).containsExactly("next");
  }

  @Test
  void aTimeoutRollsBackAnAbandonedBranchButNeverAPreparedOne() throws Exception {
    container.fill("q", "taken");
    assertThat(resource.setTransactionTimeout(4)).isTrue();
    assertThat(resource.getTransactionTimeout()).isEqualTo(4);
    sendAndEnd("prepared");
    resource.prepare(xid);
    Xid abandoned = TestXid.next();
    resource.start(abandoned, TMNOFLAGS);
    connection.receive("q", ZERO);
    resource.end(abandoned, TMSUCCESS);

    eventually()
        .untilAsserted(
            () -> {
              container.adapter.branches().expire();
              assertThat(container.drain("q")).containsExactly("taken");
            });

    assertFails(XA_RBTIMEOUT, () -> resource.commit(abandoned, true));
    resource.commit(xid, false);
    assertThat(container.drain("q")).containsExactly("prepared");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void reportsAnOperatorsDecisionUntilItIsForgotten(boolean committed) throws Exception {
    sendAndEnd("a");
    resource.prepare(xid);
    container.onEngine(
        gateway -> {
          gateway.branches().resolve(TestXid.idOf(xid), committed);
          return true;
        });

    int code = committed ? XA_HEURCOM : XA_HEURRB;
    assertFails(code, () -> resource.commit(xid, false));
    assertFails(code, () -> resource.rollback(xid));
    assertThat(resource.recover(TMSTARTRSCAN)).hasSize(1);
    resource.forget(xid);
    assertThat(resource.recover(TMSTARTRSCAN)).isEmpty();
    assertThat(container.drain("q")).hasSize(committed ? 1 : 0);
  }

  @Test
  void aScanReturnsEachLocalBranchOnce() throws Exception {
    sendAndEnd("a");
    resource.prepare(xid);
    container.onEngine(
        gateway -> {
          Transaction foreign = gateway.begin();
          foreign.prepare(TestXid.idOf(TestXid.next()), "another server");
          return true;
        });

    assertThat(resource.recover(TMSTARTRSCAN)).hasSize(1);
    assertThat(resource.recover(TMNOFLAGS)).isEmpty();
    assertThat(resource.recover(TMENDRSCAN)).isEmpty();
    assertThat(resource.recover(TMNOFLAGS)).hasSize(1);
  }

  @Test
  void failsToCommitAMessageWhoseQueueHasGone() throws Exception {
    container.fill("source", "taken");
    resource.start(xid, TMNOFLAGS);
    connection.receive("source", ZERO);
    send("a");
    resource.end(xid, TMSUCCESS);
    connection.deleteQueue("q");

    assertFails(XA_RBROLLBACK, () -> resource.commit(xid, true));
    assertThat(container.drain("source")).containsExactly("taken");
  }

  @Test
  void aFullQueueVotesAgainstTheWholeBranch() throws Exception {
    connection.declare(AmqpQueue.named("small").withMaxLength(1));
    container.fill("small", "full");
    resource.start(xid, TMNOFLAGS);
    send("never");
    connection.send("small", AmqpMessage.ofText("refused"));
    resource.end(xid, TMSUCCESS);

    assertFails(XA_RBROLLBACK, () -> resource.prepare(xid));
    assertThat(container.drain("q")).isEmpty();
  }

  @Test
  void aStoppedBrokerRollsBackOpenWorkAndLeavesPreparedWorkToRecovery() throws Exception {
    sendAndEnd("prepared");
    resource.prepare(xid);
    Xid open = TestXid.next();
    resource.start(open, TMNOFLAGS);
    send("open");
    resource.end(open, TMSUCCESS);

    container.adapter.stop();

    assertFails(XA_RBROLLBACK, () -> resource.commit(open, true));
    assertFails(XA_RETRY, () -> resource.commit(xid, false));
    assertFails(XAER_RMFAIL, () -> resource.recover(TMSTARTRSCAN));
  }

  @Test
  void knowsItsOwnBrokerEvenThroughAWrapper(@TempDir Path elsewhere) throws Exception {
    XAResource sibling = container.managedConnection().getXAResource();
    try (Container other = new Container(elsewhere)) {
      XAResource stranger = other.managedConnection().getXAResource();

      assertThat(resource.isSameRM(sibling)).isTrue();
      assertThat(resource.isSameRM(foreign((p, method, a) -> method.invoke(sibling, a)))).isTrue();
      assertThat(resource.isSameRM(stranger)).isFalse();
      assertThat(resource.isSameRM(foreign((p, m, a) -> m.invoke(stranger, a)))).isFalse();
      assertThat(resource.isSameRM(foreign((proxy, method, arguments) -> true))).isFalse();
      assertThat(resource.isSameRM(foreign((p, m, a) -> m.invoke(a[0], p)))).isFalse();
      assertThat(resource.isSameRM(null)).isFalse();
    }
  }

  private XAResource foreign(InvocationHandler handler) {
    return (XAResource)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {XAResource.class}, handler);
  }
}
