package io.warren.ra.outbound;

import static io.warren.api.AmqpMessage.ofText;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpException;
import io.warren.api.AmqpExchange;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpQueue;
import io.warren.api.AmqpSender;
import io.warren.api.AmqpTimeoutException;
import io.warren.api.IfUnroutable;
import io.warren.api.QueueInfo;
import io.warren.api.UnroutableMessageException;
import io.warren.ra.BeanFactory;
import io.warren.ra.ContainerTest;
import io.warren.ra.Jta;
import jakarta.resource.spi.LocalTransaction;
import jakarta.resource.spi.ManagedConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConnectionTest extends ContainerTest {
  private AmqpConnection connection;

  @BeforeEach
  void connect() {
    connection = container.connect();
  }

  @Test
  void everyPartOfAMessageOutlivesARestart() throws Exception {
    AmqpMessage sent =
        AmqpMessage.builder()
            .json(List.of("é"))
            .contentEncoding("identity")
            .messageId("m")
            .correlationId("c")
            .replyTo("r")
            .type("t")
            .appId("a")
            .userId("u")
            .priority(200)
            .timestamp(Instant.ofEpochSecond(1_700_000_000))
            .timeToLive(Duration.ofHours(1))
            .header("nested", Map.of("list", List.of(1, 2L, true)))
            .build();
    connection.send("q", sent);
    container.restart();

    AmqpMessage received = container.connect().receive("q", ZERO).orElseThrow();

    assertThat(received.toBuilder().build()).usingRecursiveComparison().isEqualTo(sent);
    assertThat(received.routingKey()).isEqualTo("q");
    assertThat(received.deliveryCount()).isEqualTo(1);
  }

  @Test
  void anUnroutableSendThrowsAtTheCallUnlessThatIsAllowed() {
    Runnable sends =
        () -> {
          assertThatThrownBy(() -> connection.send("nowhere", ofText("x")))
              .isInstanceOf(UnroutableMessageException.class)
              .hasMessageContaining("nowhere");
          assertThatThrownBy(
                  () -> connection.publish("missing", "k", ofText("x"), IfUnroutable.DISCARD))
              .hasMessageContaining("NOT_FOUND");
          connection.publish("amq.topic", "k", ofText("x"), IfUnroutable.DISCARD);
          connection.send("q", ofText("fine"));
        };
    sends.run();
    connection.inTransaction(sends);

    assertThat(container.drain("q")).containsExactly("fine", "fine");
  }

  @Test
  void aRememberedRouteIsForgottenWithItsBindingAndNeverStandsForOtherHeaders() {
    connection.declare(AmqpExchange.headers("by-colour"));
    connection.bind("q", "by-colour", "", Map.of("colour", "red"));
    connection.bind("q", "amq.direct", "k");
    AmqpMessage red = AmqpMessage.builder().header("colour", "red").build();
    connection.inTransaction(
        () -> {
          connection.publish("amq.direct", "k", red);
          connection.publish("by-colour", "", red);
          assertThatThrownBy(() -> connection.publish("by-colour", "", ofText("plain")))
              .isInstanceOf(UnroutableMessageException.class);
        });

    connection.unbind("q", "amq.direct", "k");

    connection.inTransaction(
        () ->
            assertThatThrownBy(() -> connection.publish("amq.direct", "k", red))
                .isInstanceOf(UnroutableMessageException.class));
    assertThat(container.drain("q")).hasSize(2);
  }

  @Test
  void receiveWaitsForOneMessageAndLeavesTheRest() {
    assertThat(connection.receive("q", ofMillis(20))).isEmpty();
    var waiting = CompletableFuture.supplyAsync(() -> connection.receive("q", PATIENCE));
    eventually().until(() -> container.connect().findQueue("q").orElseThrow().consumers() == 1);

    container.fill("q", "a", "b");

    assertThat(waiting.join().orElseThrow().text()).isEqualTo("a");
    assertThat(connection.findQueue("q")).contains(new QueueInfo("q", 1, 0));
  }

  @Test
  void localTransactionsAreAllOrNothing() throws Exception {
    container.fill("q", "a");
    assertThatThrownBy(
            () ->
                connection.inTransaction(
                    () -> {
                      connection.receive("q", ZERO);
                      connection.send("q", ofText("never"));
                      throw new IllegalStateException("changed my mind");
                    }))
        .hasMessage("changed my mind");

    ManagedConnection managed = container.managedConnection();
    var other = (AmqpConnection) managed.getConnection(null, null);
    LocalTransaction local = managed.getLocalTransaction();
    local.begin();
    other.send("q", ofText("never"));
    local.rollback();
    local.begin();
    other.send("q", ofText("b"));
    assertThat(container.drain("q")).containsExactly("a");
    local.commit();
    assertThat(container.drain("q")).containsExactly("b");
  }

  @Test
  void aConnectionOlderThanTheTransactionStillJoinsIt() throws Exception {
    Jta transaction = Jta.begin();
    connection.send("q", ofText("never"));
    transaction.setRollbackOnly();
    transaction.complete();

    assertThat(container.drain("q")).isEmpty();
  }

  @Test
  void onlyAFactoryWithoutTransactionsSendsPastOne() throws Exception {
    container.enlisting = false;
    Jta transaction = Jta.begin();
    try {
      assertThatThrownBy(() -> connection.send("q", ofText("never")))
          .hasMessageContaining("join this transaction");
      container.pool.setTransactions("None");
      transaction.setRollbackOnly();
      container.factory().sender().send("q", ofText("audit"));
    } finally {
      transaction.complete();
    }

    assertThat(container.drain("q")).containsExactly("audit");
  }

  @Test
  void namesAWrongFactoryProperty() {
    container.pool.setTransactions("maybe");
    assertThatThrownBy(container::factory).hasMessageContaining("'maybe' for transactions");
    container.pool.setSendTimeout("30");
    assertThatThrownBy(container::factory).hasMessageContaining("'30' for sendTimeout");
  }

  @Test
  void aRequestInATransactionDoesNotWaitForTheCommit() throws Exception {
    AmqpSender sender = container.factory().sender();
    container.deploy(
        BeanFactory.of(request -> sender.reply(request, ofText(request.text() + "!"))), "queue=q");

    connection.inTransaction(
        () -> {
          assertThat(connection.request("q", ofText("a"), PATIENCE).text()).isEqualTo("a!");
          assertThat(connection.request("q", ofText("b"), PATIENCE).text()).isEqualTo("b!");
        });
  }

  @Test
  void aLateReplyNeverAnswersTheNextRequest() {
    AmqpMessage request = AmqpMessage.builder().correlationId("same").timeToLive(PATIENCE).build();
    assertThatThrownBy(() -> connection.request("q", request, ofMillis(20)))
        .isInstanceOf(AmqpTimeoutException.class);
    var next = CompletableFuture.supplyAsync(() -> connection.request("q", request, PATIENCE));

    AmqpConnection server = container.connect();
    AmqpMessage first = server.receive("q", PATIENCE).orElseThrow();
    AmqpMessage second = server.receive("q", PATIENCE).orElseThrow();
    server.reply(first, ofText("late"));
    server.reply(second, ofText("right"));

    assertThat(next.join().text()).isEqualTo("right");
    assertThat(next.join().correlationId()).contains("same");
  }

  @Test
  void declaresAndDeletesTopology() {
    connection.declare(AmqpExchange.topic("inner"));
    connection.bindExchange("inner", "amq.fanout", "", Map.of());
    connection.bind("q", "inner", "a.*");
    connection.publish("amq.fanout", "a.b", ofText("x"));

    assertThatThrownBy(() -> connection.declare(AmqpQueue.named("q").withMaxPriority(3)))
        .hasMessageContaining("x-max-priority");
    assertThat(connection.purgeQueue("q")).isEqualTo(1);
    connection.unbindExchange("inner", "amq.fanout", "", Map.of());
    assertThatThrownBy(() -> connection.publish("amq.fanout", "a.b", ofText("x")))
        .isInstanceOf(UnroutableMessageException.class);
    connection.deleteExchange("inner");
    assertThatThrownBy(() -> connection.bind("q", "inner", "#")).hasMessageContaining("NOT_FOUND");
    assertThatThrownBy(() -> connection.deleteQueue("")).hasMessageContaining("empty");
    connection.deleteQueue("q");
    assertThat(connection.findQueue("q")).isEmpty();
  }

  @Test
  void closingDeletesTemporaryQueuesAndCanBeRepeated() {
    String queue = connection.declareTemporaryQueue();
    connection.send(queue, ofText("x"));

    connection.close();
    connection.close();

    assertThat(container.connect().findQueue(queue)).isEmpty();
    assertThatThrownBy(() -> connection.send("q", ofText("x"))).hasMessageContaining("closed");
  }

  @Test
  void anInterruptedThreadStillSendsAndKeepsItsInterrupt() {
    Thread.currentThread().interrupt();
    try {
      connection.send("q", ofText("a"));
      container.fill("empty");
      assertThatThrownBy(() -> connection.receive("empty", PATIENCE))
          .hasCauseInstanceOf(InterruptedException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(container.drain("q")).containsExactly("a");
    assertThat(connection.findQueue("empty")).contains(new QueueInfo("empty", 0, 0));
  }

  @Test
  void refusesWhatIsTooLargeAtTheCall() throws Exception {
    restartWith("max-message-size=1MiB; memory-budget=16MiB");
    AmqpConnection limited = container.connect();
    AmqpMessage large = AmqpMessage.ofBytes(new byte[1 << 20]);

    assertThatThrownBy(() -> limited.send("é".repeat(128), large)).hasMessageContaining("255");
    assertThatThrownBy(
            () ->
                limited.inTransaction(
                    () -> limited.send("q", AmqpMessage.ofBytes(new byte[(1 << 20) + 1]))))
        .hasMessageContaining("max-message-size");
    assertThatThrownBy(
            () ->
                limited.inTransaction(
                    () -> {
                      for (int i = 0; i < 100_000; i++) {
                        limited.send("q", large);
                      }
                    }))
        .hasMessageContaining("memory-budget");
    assertThat(container.drain("q")).isEmpty();
  }

  @Test
  void onAFullDiskSendsFailWithTheCauseWhileListenersGoOnRelaying() throws Exception {
    container.fill("q", "a", "b");
    container.fill("out");
    restartWith("disk-free-limit=1000TiB");
    container.pool.setSendTimeout("300ms");
    AmqpSender sender = container.factory().sender();

    eventually()
        .untilAsserted(
            () ->
                assertThatThrownBy(
                        () -> sender.publish("", "none", ofText("x"), IfUnroutable.DISCARD))
                    .isInstanceOf(AmqpTimeoutException.class)
                    .hasMessageContaining("disk-free-limit"));
    container.deploy(BeanFactory.of(message -> sender.send("out", message)), "queue=q");

    AmqpConnection reader = container.connect();
    assertThat(reader.receive("out", PATIENCE)).isPresent();
    assertThat(reader.receive("out", PATIENCE)).isPresent();
  }

  @Test
  void logsInAsAUserOfAVirtualHost() {
    container.pool.setUser("guest");
    container.pool.setPassword("hunter2");
    assertThatThrownBy(() -> container.fill("q", "x"))
        .isInstanceOf(AmqpException.class)
        .hasMessageContaining("ACCESS_REFUSED")
        .hasMessageNotContaining("hunter2");
    container.pool.setPassword("guest");
    container.fill("q", "x");
    container.pool.setVirtualHost("elsewhere");
    assertThatThrownBy(() -> container.fill("q", "x")).hasMessageContaining("elsewhere");
  }
}
