package io.warren.ra.remote;

import static javax.transaction.xa.XAException.XA_HEURCOM;
import static javax.transaction.xa.XAException.XA_RBROLLBACK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpExchange;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpQueue;
import io.warren.api.UnroutableMessageException;
import io.warren.ra.BeanFactory;
import io.warren.ra.Container;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Needs a scratch RabbitMQ on the loopback port that the profile {@code rabbitmq} passes on. */
@EnabledIfSystemProperty(named = "test.rabbitmq", matches = "\\d+")
class RabbitMqTest extends RemoteContract {
  @Override
  int brokerPort() {
    return Integer.getInteger("test.rabbitmq");
  }

  @Override
  void stopBroker() {}

  private static AmqpQueue ofType(String name, String type) {
    return AmqpQueue.named(name).withArgument("x-queue-type", type);
  }

  @Test
  void aNewQueueIsAQuorumQueueAndAnExistingClassicOneIsAccepted() {
    assertThatThrownBy(() -> connection.declare(ofType(in, "classic")))
        .hasMessageContaining("quorum");

    connection.declare(ofType(in + ".old", "classic"));
    assertThat(connection.declare(AmqpQueue.named(in + ".old")).messages()).isZero();
  }

  @Test
  void whatRabbitMqLacksIsRefusedByName() {
    BeanFactory bean = BeanFactory.of(message -> {});
    assertThatThrownBy(
            () -> container.deploy(bean, "queue=once", "queueArguments=x-deduplication-window=9"))
        .hasMessageContaining("RabbitMQ lacks the argument x-deduplication-window");
    assertThatThrownBy(
            () -> connection.declare(AmqpQueue.named("ranked").withArgument("x-max-priority", 5)))
        .hasMessageContaining("x-max-priority");
    assertThatThrownBy(() -> connection.declare(AmqpExchange.topic("later").withDelays()))
        .hasMessageContaining("x-delayed-message");
  }

  @Test
  void aQuickBeanGetsASecondConsumerOnlyWhileItsMessagesAreSmall() throws Exception {
    container.deploy(BeanFactory.of(message -> {}), "queue=" + in, "concurrency=1");
    String[] small = Collections.nCopies(200, "x").toArray(String[]::new);

    eventually().until(() -> consumersAfterFilling(small) == 2);
    eventually().until(() -> consumersAfterFilling("x".repeat(1 << 20)) == 1);
  }

  private long consumersAfterFilling(String... texts) {
    container.fill(in, texts);
    return connection.findQueue(in).orElseThrow().consumers();
  }

  @Test
  void sendersThatShareAConnectionLearnOnlyOfTheirOwnRefusals() throws Exception {
    AmqpMessage message = AmqpMessage.ofText("x");
    AmqpMessage forged = message.toBuilder().userId("another").build();
    Callable<Boolean> sender =
        () -> {
          AmqpConnection own = container.connect();
          for (int i = 0; i < 20; i++) {
            assertThatThrownBy(() -> own.send(out, forged)).hasMessageContaining("user_id");
            assertThatThrownBy(() -> own.publish("amq.direct", in, message))
                .isInstanceOf(UnroutableMessageException.class);
            own.send(out, message);
          }
          return true;
        };

    ExecutorService threads = Executors.newFixedThreadPool(8);
    for (Future<Boolean> each : threads.invokeAll(Collections.nCopies(8, sender))) {
      each.get();
    }
    threads.shutdown();

    eventually().until(() -> depth(out) == 8 * 20);
  }

  @Test
  void aSendThatGetsNoAnswerLeavesLaterOnesANewConnection() throws Exception {
    container.pool.setSendTimeout("1s");
    AmqpConnection impatient = container.connect();
    network.fail("unheard", Relay.Fault.STALL, false);

    assertThatThrownBy(() -> impatient.send(out, AmqpMessage.ofText("unheard")))
        .hasMessageContaining("did not answer in time; the outcome is unknown");
    connection.send(out, AmqpMessage.ofText("heard"));

    assertThat(container.drain(out)).containsExactly("heard");
  }

  @Test
  void aSendWhoseConfirmIsLostHasAnUnknownOutcome() throws Exception {
    network.fail("unconfirmed", Relay.Fault.LOSE_ANSWER, false);

    assertThatThrownBy(() -> connection.send(out, AmqpMessage.ofText("unconfirmed")))
        .hasMessageContaining("the outcome is unknown");
    connection.send(out, AmqpMessage.ofText("next"));

    assertThat(container.drain(out)).containsExactly("unconfirmed", "next");
  }

  @Test
  void aServerThatRequiresXaRefusesIt() throws Exception {
    String settings = "require-xa=true;remote-addresses=" + network.address();
    try (Container strict = new Container(directory.resolve("strict"), settings)) {
      assertThatThrownBy(() -> strict.deploy(BeanFactory.of(message -> {}), "queue=" + in))
          .hasMessageContaining("require-xa");
      assertThatThrownBy(() -> strict.connect().send(in, AmqpMessage.ofText("x")))
          .hasMessageContaining("require-xa");
    }
  }

  @Test
  void aCrashAfterItsVoteRepeatsTheWorkAndLosesNone() throws Exception {
    move("m").prepare();

    network.down();
    network.up();

    eventually().ignoreExceptions().until(() -> depth(in) == 1);
    assertThat(container.drain(in)).containsExactly("m");
    assertThat(container.drain(out)).containsExactly("m");
  }

  @Test
  void aSendThatFailsVotesForRollback() throws Exception {
    Work work = Work.of(container, it -> it.publish("amq.direct", in, AmqpMessage.ofText("x")));

    assertFails(XA_RBROLLBACK, work::prepare);
  }

  @Test
  void aRollbackThatComesTooLateForItsSendsSaysSo() throws Exception {
    send("early").rollback();
    Work late = send("late").prepare();

    assertFails(XA_HEURCOM, late::rollback);

    assertThat(container.drain(out)).containsExactly("late");
  }

  @Test
  void aMessageThatKeepsComingBackIsParkedBeforeRabbitMqDropsIt() throws Exception {
    container.fill(in, in);
    for (int i = 0; i < 15; i++) {
      Work.of(container, it -> assertThat(it.receive(in, PATIENCE)).isPresent()).rollback();
    }
    List<AmqpMessage> seen = new CopyOnWriteArrayList<>();

    container.deploy(BeanFactory.of(seen::add), "queue=" + in);

    eventually().until(() -> connection.findQueue("warren.parked").isPresent());
    assertThat(connection.receive("warren.parked", PATIENCE).orElseThrow().text()).isEqualTo(in);
    assertThat(seen).isEmpty();
  }
}
