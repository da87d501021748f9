package io.warren.ra.remote;

import static io.warren.ra.remote.Relay.Fault.DELAY_REQUEST;
import static io.warren.ra.remote.Relay.Fault.LOSE_ANSWER;
import static io.warren.ra.remote.Relay.Fault.LOSE_REQUEST;
import static javax.transaction.xa.XAException.XAER_NOTA;
import static javax.transaction.xa.XAException.XAER_RMFAIL;
import static javax.transaction.xa.XAException.XA_HEURRB;
import static javax.transaction.xa.XAException.XA_RBROLLBACK;
import static javax.transaction.xa.XAException.XA_RETRY;
import static javax.transaction.xa.XAResource.TMENDRSCAN;
import static javax.transaction.xa.XAResource.TMSTARTRSCAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.api.AmqpMessage;
import io.warren.api.AmqpQueue;
import io.warren.broker.Broker;
import io.warren.broker.session.Branch;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.Branches;
import io.warren.broker.settings.Settings;
import io.warren.ra.Container;
import io.warren.ra.Jta;
import io.warren.ra.TestXid;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RemoteXaTest extends RemoteFixture {
  private Broker broker;

  @Override
  int brokerPort() {
    broker =
        Broker.start(
            Settings.defaults()
                .withFreePorts()
                .with(Settings.DATA_DIR, directory.resolve("broker"))
                .with(Settings.VIRTUAL_HOSTS, "/,other"));
    return broker.port();
  }

  @Override
  void stopBroker() {
    broker.close();
  }

  private <T> T onBranches(Function<Branches, T> task) {
    var gateway = broker.gateway();
    return CompletableFuture.supplyAsync(() -> task.apply(gateway.branches()), gateway.executor())
        .join();
  }

  private List<Branch> inDoubt() {
    return onBranches(Branches::list);
  }

  private static XAResource resource(Container server) throws Exception {
    return server.adapter.getXAResources(null)[0];
  }

  private static List<BranchId> recover(Container server) throws Exception {
    return Stream.of(resource(server).recover(TMSTARTRSCAN | TMENDRSCAN))
        .map(TestXid::idOf)
        .toList();
  }

  /** Waits until the broker has done with it all, and then finds the message in one queue. */
  private void assertOnlyIn(String queue, String text) {
    eventually().until(() -> inDoubt().isEmpty());
    eventually()
        .ignoreExceptions()
        .until(() -> container.connect().findQueue(queue).orElseThrow().messages() == 1);
    assertThat(container.drain(queue)).containsExactly(text);
    assertThat(container.drain(queue.equals(in) ? out : in)).isEmpty();
  }

  @Test
  void aPreparedBranchOutlivesBothEndsAndIsRecovered() throws Exception {
    Work work = move("m").prepare();
    assertThat(depth(in) + depth(out)).isZero();

    container.close();
    stopBroker();
    network.leadTo(brokerPort());
    container = server("first");

    assertThat(recover(container)).containsExactly(TestXid.idOf(work.xid()));
    resource(container).commit(work.xid(), false);
    assertOnlyIn(out, "m");
    assertFails(XAER_NOTA, () -> resource(container).commit(work.xid(), false));
  }

  @Test
  void aServerNeitherSeesNorSettlesTheBranchesOfAnother() throws Exception {
    Work theirs = move("theirs").prepare();
    try (Container second = server("second")) {
      Work own = Work.of(second, it -> it.send(out, AmqpMessage.ofText("own"))).prepare();

      assertThat(recover(second)).containsExactly(TestXid.idOf(own.xid()));
      assertFails(XAER_NOTA, () -> resource(second).rollback(theirs.xid()));
      assertFails(XAER_NOTA, () -> resource(second).commit(theirs.xid(), false));
      own.rollback();
    }

    theirs.commit();
    assertOnlyIn(out, "theirs");
  }

  @Test
  void aCopyOfARunningServerIsTurnedAway() throws Exception {
    move("m").prepare();
    Path copy = Files.createDirectories(directory.resolve("copy/remote"));
    for (String name : directory.resolve("first/remote").toFile().list()) {
      Files.createFile(copy.resolve(name));
    }

    try (Container second = server("copy")) {
      second.pool.setSendTimeout("1ms");
      assertThatThrownBy(() -> second.connect().send(out, AmqpMessage.ofText("x")))
          .hasMessageContaining("another process is connected as server")
          .hasMessageContaining(copy.toString());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"LOSE_REQUEST", "LOSE_ANSWER"})
  void aPrepareThatIsCutOffRollsBackEvenIfItsManagerNeverSaysSo(Relay.Fault fault)
      throws Exception {
    Work work = move("m");
    network.fail("prepare", fault, false);

    assertFails(XAER_RMFAIL, work::prepare);

    assertOnlyIn(in, "m");
  }

  @Test
  void aPrepareThatArrivesAfterItsRollbackLeavesNoBranch() throws Exception {
    Work work = send("late");
    network.fail("prepare", DELAY_REQUEST, false);
    assertFails(XAER_RMFAIL, work::prepare);
    work.rollback();

    network.deliverLate();

    assertThat(inDoubt()).isEmpty();
    assertThat(container.drain(out)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"LOSE_REQUEST", "LOSE_ANSWER"})
  void aCommitThatIsCutOffSucceedsOnTheNextConnection(Relay.Fault fault) throws Exception {
    Work work = move("m").prepare();
    network.fail("commit-prepared", fault, false);

    work.commit();

    assertOnlyIn(out, "m");
  }

  @Test
  void aCommitThatOutlastsItsPatienceIsFinishedLaterAndCanBeRepeated() throws Exception {
    container.pool.setSendTimeout("1s");
    Work work = move("m").prepare();
    network.fail("commit-prepared", LOSE_REQUEST, true);

    assertFails(XA_RETRY, work::commit);
    network.up();

    assertOnlyIn(out, "m");
    eventually().until(() -> recover(container).equals(List.of(TestXid.idOf(work.xid()))));
    work.commit();
    assertThat(recover(container)).isEmpty();
  }

  @Test
  void aRollbackThatFailsIsFinishedWhenTheBrokerIsBack() throws Exception {
    Work work = move("m").prepare();
    network.down();

    assertFails(XAER_RMFAIL, work::rollback);
    network.up();

    assertOnlyIn(in, "m");
  }

  @Test
  void aCommitInOnePhaseSaysWhetherItsOutcomeIsKnown() throws Exception {
    Work unanswered = move("m");
    network.fail("\u0006commit", LOSE_ANSWER, false);
    assertFails(XAER_RMFAIL, () -> unanswered.resource().commit(unanswered.xid(), true));
    assertOnlyIn(out, "m");

    Work refused = move("n");
    connection.deleteQueue(out);
    assertFails(XA_RBROLLBACK, () -> refused.resource().commit(refused.xid(), true));
    connection.declare(AmqpQueue.named(out));
    assertOnlyIn(in, "n");
  }

  @Test
  void recoveryWaitsForTheBrokerOnlyIfItMayHoldBranches() throws Exception {
    move("finished").prepare().commit();
    container.restart();
    network.down();
    assertThat(recover(container)).isEmpty();

    network.up();
    Work work = send("unfinished").prepare();
    container.restart();
    network.down();
    var scan = new FutureTask<>(() -> recover(container));
    Thread recovery = new Thread(scan);
    recovery.start();
    eventually().until(() -> recovery.getState() == Thread.State.TIMED_WAITING);
    network.up();

    assertThat(scan.get()).containsExactly(TestXid.idOf(work.xid()));
  }

  @Test
  void onWildFlyRecoveryFailsInsteadOfWaiting() throws Exception {
    send("m").prepare();
    System.setProperty("jboss.server.data.dir", directory.toString());
    try {
      container.restart();
    } finally {
      System.clearProperty("jboss.server.data.dir");
    }
    network.down();

    assertFails(XAER_RMFAIL, () -> recover(container));
  }

  @Test
  void anOperatorsDecisionIsReportedUntilItIsForgotten() throws Exception {
    Work work = move("m").prepare();
    onBranches(
        branches -> {
          branches.resolve(TestXid.idOf(work.xid()), false);
          return branches;
        });

    assertFails(XA_HEURRB, work::commit);
    work.resource().forget(work.xid());

    assertOnlyIn(in, "m");
  }

  @Test
  void oneBranchSpansVirtualHosts() throws Exception {
    container.pool.setVirtualHost("other");
    container.fill(out);
    Jta transaction = Jta.begin();
    container.connect().send(out, AmqpMessage.ofText("there"));
    container.pool.setVirtualHost("/");
    container.connect().send(out, AmqpMessage.ofText("here"));
    transaction.leaveInDoubt();
    transaction.complete();
    assertThat(inDoubt()).singleElement().extracting(Branch::publishes).isEqualTo(2);

    resource(container).commit(transaction.xid, false);

    assertThat(container.drain(out)).containsExactly("here");
    container.pool.setVirtualHost("other");
    assertThat(container.drain(out)).containsExactly("there");
  }
}
