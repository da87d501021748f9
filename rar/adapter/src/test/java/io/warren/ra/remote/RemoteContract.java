package io.warren.ra.remote;

import static java.time.Duration.ZERO;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpException;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpQueue;
import io.warren.api.AmqpSender;
import io.warren.api.AmqpTimeoutException;
import io.warren.api.RejectMessageException;
import io.warren.api.UnroutableMessageException;
import io.warren.ra.BeanFactory;
import io.warren.ra.Container;
import io.warren.ra.Jta;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;

/** What applications can rely on, whichever kind of broker is at the addresses. */
abstract class RemoteContract extends RemoteFixture {
  private final List<AmqpMessage> seen = new CopyOnWriteArrayList<>();

  private List<String> seenTexts() {
    return seen.stream().map(AmqpMessage::text).toList();
  }

  private static String[] numbers(int count) {
    return IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new);
  }

  private static void pass(CountDownLatch gate) {
    try {
      assertThat(gate.await(60, SECONDS)).isTrue();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  void aBeanForwardsEachMessageOnce() throws Exception {
    container.fill(in, numbers(300));
    AmqpSender sender = container.factory().sender();

    try (var bean = container.deploy(BeanFactory.of(it -> sender.send(out, it)), "queue=" + in)) {
      eventually().until(() -> depth(out) == 300);
    }

    assertThat(container.drain(out)).containsExactlyInAnyOrder(numbers(300));
    assertThat(container.drain(in)).isEmpty();
  }

  @Test
  void aFailingMessageComesBackUnchangedAfterItsDelayAndIsThenDeadLettered() throws Exception {
    String queue = in + ".guarded";
    List<Long> times = new CopyOnWriteArrayList<>();
    container.deploy(
        BeanFactory.of(
            message -> {
              times.add(System.nanoTime());
              seen.add(message);
              throw new IllegalStateException("not today");
            }),
        "queue=" + queue,
        "queueArguments=x-dead-letter-exchange=, x-dead-letter-routing-key=" + out,
        "exchange=amq.topic",
        "bindingKeys=" + queue,
        "maxAttempts=3",
        "retryDelay=150ms",
        "retryJitter=0");
    Map<String, Object> headers = Map.of("when", Instant.ofEpochSecond(7), "CC", List.of("none"));

    AmqpMessage sent =
        AmqpMessage.ofText("bad").toBuilder().headers(headers).timeToLive(PATIENCE).build();
    connection.publish("amq.topic", queue, sent);
    AmqpMessage dead = connection.receive(out, PATIENCE).orElseThrow();

    assertThat(seen).extracting(AmqpMessage::deliveryCount).containsExactly(1, 2, 3);
    assertThat(seen)
        .allSatisfy(
            each -> {
              assertThat(each.exchange()).isEqualTo("amq.topic");
              assertThat(each.routingKey()).isEqualTo(queue);
              assertThat(each.headers()).containsAllEntriesOf(headers);
              assertThat(each.headers().keySet()).noneMatch(it -> it.matches("x-(warren|death).*"));
              assertThat(each.timeToLive()).contains(PATIENCE);
            });
    assertThat(Duration.ofNanos(times.get(2) - times.get(0))).isGreaterThan(Duration.ofMillis(440));
    assertThat(dead.text()).isEqualTo("bad");
    assertThat(dead.headers()).containsEntry("x-warren-attempts", 3);
    assertThat(dead.headers().get("x-warren-exception")).asString().contains("not today");
  }

  @Test
  void messagesThatWaitForARetryHoldUpNoOthersAndKeepTheirCountAcrossARestart() throws Exception {
    container.fill(in, "bad 1", "bad 2", "bad 3", "good");
    BeanFactory bean =
        BeanFactory.of(
            message -> {
              seen.add(message);
              if (message.text().startsWith("bad") && message.deliveryCount() == 1) {
                throw new IllegalStateException();
              }
            });
    container.deploy(bean, "queue=" + in, "prefetch=1", "retryDelay=700ms");
    eventually().until(() -> seenTexts().contains("good"));

    container.restart();
    container.deploy(bean, "queue=" + in);

    eventually().until(() -> seen.stream().filter(it -> it.deliveryCount() == 2).count() == 3);
    assertThat(seen.stream().filter(it -> it.text().startsWith("bad"))).hasSize(6);
  }

  @Test
  void aRejectedMessageWithNowhereToGoIsParked() throws Exception {
    container.fill(in, in);
    container.deploy(
        BeanFactory.of(
            message -> {
              throw new RejectMessageException("never");
            }),
        "queue=" + in);

    eventually().until(() -> connection.findQueue("warren.parked").isPresent());
    AmqpMessage parked = connection.receive("warren.parked", PATIENCE).orElseThrow();

    assertThat(parked.text()).isEqualTo(in);
    assertThat(parked.headers()).containsKeys("x-parked-reason", "x-warren-exception");
  }

  @Test
  void aBeanDeploysWhileTheBrokerIsDownAndConsumesWhenItIsBack() throws Exception {
    container.close();
    network.down();
    container = server("first");
    container.deploy(BeanFactory.of(seen::add), "queue=" + in + ".later");

    network.up();

    try (AmqpConnection again = container.connect()) {
      eventually().ignoreExceptions().until(() -> again.findQueue(in + ".later").isPresent());
      again.send(in + ".later", AmqpMessage.ofText("hello"));
    }
    eventually().until(() -> seenTexts().equals(List.of("hello")));
  }

  @Test
  void aDeliveryOfALostConnectionIsNotAcknowledgedOnTheNext() throws Exception {
    container.fill(in, "first");
    CountDownLatch gate = new CountDownLatch(1);
    Jta transaction = Jta.begin();
    assertThat(container.connect().receive(in, PATIENCE)).isPresent();
    network.down();
    network.up();
    // On its new connection this delivery has the same tag.
    AutoCloseable bean =
        container.deploy(
            BeanFactory.of(
                message -> {
                  seen.add(message);
                  pass(gate);
                  Jta.current().setRollbackOnly();
                }),
            "queue=" + in,
            "maxAttempts=1000",
            "retryDelay=1ms",
            "retryMultiplier=1");
    eventually().until(() -> seen.size() == 1);

    assertThatThrownBy(transaction::complete).isInstanceOf(XAException.class);

    gate.countDown();
    eventually().until(() -> seen.size() > 1);
    bean.close();
    assertThat(container.connect().receive(in, PATIENCE).orElseThrow().text()).isEqualTo("first");
  }

  @Test
  void aSendFailsByItsDeadlineWhileTheBrokerIsDown() throws Exception {
    container.pool.setSendTimeout("200ms");
    network.down();
    eventually()
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> container.connect().send(in, AmqpMessage.ofText("x")))
                    .isInstanceOf(AmqpTimeoutException.class)
                    .hasMessageContaining(network.address()));
  }

  @Test
  void aPublisherThatTheBrokerDoesNotReadFailsAndStopsNoAcknowledgement() throws Exception {
    container.fill(in, numbers(5));
    container.pool.setSendTimeout("1s");
    network.fail(out, Relay.Fault.STALL, false);
    AmqpMessage large = AmqpMessage.ofBytes(new byte[12 << 20]);
    List<Throwable> failures = new CopyOnWriteArrayList<>();
    Thread publisher = new Thread(() -> container.connect().send(out, large));
    publisher.setUncaughtExceptionHandler((thread, failure) -> failures.add(failure));

    publisher.start();
    container.deploy(BeanFactory.of(seen::add), "queue=" + in, "prefetch=1");

    eventually().until(() -> seen.size() == 5);
    publisher.join();
    assertThat(failures).singleElement().asString().contains("did not answer in time");
  }

  @Test
  void theNextAddressTakesOver() throws Exception {
    try (Relay spare = new Relay(brokerPort());
        Container second =
            new Container(
                directory.resolve("second"),
                "remote-addresses=" + network.address() + "," + spare.address())) {
      second.deploy(BeanFactory.of(seen::add), "queue=" + in);
      network.down();

      eventually()
          .ignoreExceptions()
          .untilAsserted(() -> second.connect().send(in, AmqpMessage.ofText("after")));

      eventually().until(() -> seenTexts().contains("after"));
    }
  }

  @Test
  void onlyOneServerAtATimeConsumesInOrder() throws Exception {
    List<AmqpMessage> seenBySecond = new CopyOnWriteArrayList<>();
    try (Container second = server("second")) {
      AutoCloseable first =
          container.deploy(BeanFactory.of(seen::add), "queue=" + in, "order=queue");
      second.deploy(BeanFactory.of(seenBySecond::add), "queue=" + in, "order=queue");
      container.fill(in, numbers(20));
      eventually().until(() -> seen.size() == 20);

      first.close();
      container.fill(in, "next");

      eventually().until(() -> !seenBySecond.isEmpty());
      assertThat(seenTexts()).containsExactly(numbers(20));
    }
  }

  @Test
  void refusalsNameTheirCauseAndLeaveTheConnectionUsable() throws Exception {
    AmqpMessage message = AmqpMessage.ofText("x");
    container.fill(in, "held");
    List<String> received = new ArrayList<>();

    connection.inTransaction(
        () -> {
          received.add(connection.receive(in, PATIENCE).orElseThrow().text());
          assertThatThrownBy(() -> connection.send("missing", message))
              .isInstanceOf(UnroutableMessageException.class);
          assertThatThrownBy(() -> connection.publish("missing", "", message))
              .hasMessageContaining("no exchange 'missing'");
          assertThatThrownBy(() -> connection.receive("missing", ZERO))
              .hasMessageContaining("no queue 'missing'");
          connection.send(out, message);
        });

    assertThatThrownBy(() -> connection.publish("amq.direct", "unbound", message))
        .isInstanceOf(UnroutableMessageException.class);
    assertThatThrownBy(() -> connection.publish("missing", "", message))
        .isExactlyInstanceOf(AmqpException.class)
        .hasMessageContaining("no exchange 'missing'");
    assertThatThrownBy(() -> connection.declare(AmqpQueue.named(in).withDeadLetterQueue(out)))
        .hasMessageContaining("x-dead-letter");
    assertThat(received).containsExactly("held");
    assertThat(container.drain(out)).containsExactly("x");
  }

  @Test
  void aFullQueueFailsTheSendThatItRefuses() throws Exception {
    String full = in + ".full";
    connection.declare(
        AmqpQueue.named(full)
            .withArgument("x-queue-type", "classic")
            .withArgument("x-max-length", 1)
            .withArgument("x-overflow", "reject-publish"));
    connection.send(full, AmqpMessage.ofText("fits"));

    for (int i = 0; i < 50; i++) {
      assertThatThrownBy(() -> connection.send(full, AmqpMessage.ofText("too many")))
          .isExactlyInstanceOf(AmqpException.class)
          .hasMessageContaining(" full");
    }

    assertThat(container.drain(full)).containsExactly("fits");
  }

  @Test
  void theAcknowledgementsOfAQuickBeanNeverCoverAMessageThatItStillHolds() throws Exception {
    container.fill(in, numbers(2000));
    CountDownLatch gate = new CountDownLatch(1);
    container.deploy(
        BeanFactory.of(
            message -> {
              seen.add(message);
              if (message.text().equals("700")) {
                pass(gate);
              }
            }),
        "queue=" + in,
        "prefetch=200");
    eventually().until(() -> seen.size() == 2000);

    network.down();
    gate.countDown();
    network.up();

    eventually().until(() -> Collections.frequency(seenTexts(), "700") == 2);
  }

  @Test
  void aWrongPasswordFailsTheDeploymentWithoutBeingShown() throws Exception {
    String address = network.address().replace("//", "//nobody:s3cret@");
    try (Container second =
        new Container(directory.resolve("second"), "remote-addresses=" + address)) {
      assertThatThrownBy(() -> second.deploy(BeanFactory.of(seen::add), "queue=" + in))
          .hasMessageContaining("ACCESS_REFUSED")
          .hasMessageNotContaining("s3cret");
    }
  }

  @Test
  void aRequestGetsItsReply() throws Exception {
    AmqpSender sender = container.factory().sender();
    container.deploy(
        BeanFactory.of(it -> sender.reply(it, AmqpMessage.ofText(it.text() + "!"))), "queue=" + in);

    assertThat(connection.request("", in, AmqpMessage.ofText("a"), PATIENCE).text())
        .isEqualTo("a!");
    assertThat(connection.request("", in, AmqpMessage.ofText("b"), PATIENCE).text())
        .isEqualTo("b!");
  }

  @Test
  void stoppingLeavesNoThread() throws Exception {
    container.deploy(BeanFactory.of(seen::add), "queue=" + in);
    container.fill(in, "x");
    eventually().until(() -> seen.size() == 1);

    container.close();

    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .noneMatch(name -> name.matches("warren-remote|AMQP Connection.*|.*shutdown monitor.*"));
  }
}
