package io.warren.ra.inbound;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpQueue;
import io.warren.api.AmqpSender;
import io.warren.api.RejectMessageException;
import io.warren.ra.BeanFactory;
import io.warren.ra.ContainerTest;
import io.warren.ra.Jta;
import io.warren.ra.TestXid;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeliveryTest extends ContainerTest {
  /** Each delivery, as {@code text#count}. */
  private final List<String> seen = new CopyOnWriteArrayList<>();

  private AmqpConnection connection;

  @BeforeEach
  void declare() {
    connection = container.connect();
    connection.declare(AmqpQueue.named("in").withDeadLetterQueue("dead"));
    connection.declare(AmqpQueue.named("dead"));
  }

  private AutoCloseable deploy(BeanFactory bean, String... properties) throws Exception {
    Stream<String> usual = Stream.of("queue=in", "retryDelay=1ms", "maxAttempts=3");
    return container.deploy(
        bean, Stream.concat(usual, Stream.of(properties)).toArray(String[]::new));
  }

  private BeanFactory recording(AmqpListener bean) {
    return BeanFactory.of(
        message -> {
          seen.add(message.text() + "#" + message.deliveryCount());
          bean.onMessage(message);
        });
  }

  private static void failIfBad(AmqpMessage message) {
    if (message.text().startsWith("bad")) {
      throw new IllegalStateException("cannot take " + message.text());
    }
  }

  private AmqpMessage deadLetter() {
    return connection.receive("dead", PATIENCE).orElseThrow();
  }

  private static String[] numbers(int count) {
    return IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new);
  }

  private static void pass(CountDownLatch latch) {
    try {
      assertThat(latch.await(60, SECONDS)).isTrue();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  void consumesAndPublishesEachMessageOnce() throws Exception {
    AmqpSender sender = container.factory().sender();
    container.fill("in", numbers(1000));
    BeanFactory bean = BeanFactory.of(message -> sender.send("q", message));
    AutoCloseable deployment = deploy(bean, "prefetchBytes=2KiB");
    eventually().until(() -> connection.findQueue("q").orElseThrow().messages() == 1000);

    deployment.close();

    assertThat(container.drain("q")).containsExactlyInAnyOrder(numbers(1000));
    assertThat(container.drain("in")).isEmpty();
    eventually().until(() -> bean.openEndpoints.get() == 0);
  }

  @Test
  void runsAsManyAtOnceAsItsConcurrencyAndPrefetchesNoMoreThanItMay() throws Exception {
    CountDownLatch gate = new CountDownLatch(1);
    container.fill("in", numbers(20));
    deploy(recording(message -> pass(gate)), "concurrency=5", "prefetch=7");

    eventually().until(() -> seen.size() == 5);
    assertThat(connection.findQueue("in").orElseThrow().messages()).isEqualTo(13);
    assertThat(seen).hasSize(5);
    gate.countDown();
    eventually().until(() -> seen.size() == 20);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFailingMessageIsRetriedThenDeadLetteredWhileOthersPass(boolean transacted)
      throws Exception {
    BeanFactory bean = recording(DeliveryTest::failIfBad);
    container.fill("in", "bad", "good");
    AutoCloseable deployment =
        deploy(transacted ? bean : bean.withoutTransactions(), "concurrency=1");

    assertThat(deadLetter().headers())
        .containsEntry("x-warren-attempts", 3)
        .containsEntry("x-warren-exception", "java.lang.IllegalStateException: cannot take bad");
    deployment.close();
    assertThat(seen).containsExactly("bad#1", "good#1", "bad#2", "bad#3");
    assertThat(container.drain("in")).isEmpty();
  }

  @Test
  void aRollbackCountsAndWhatItPublishedStaysIn() throws Exception {
    AmqpSender sender = container.factory().sender();
    container.fill("in", "a");
    deploy(
        recording(
            message -> {
              sender.send("q", message);
              Jta.current().setRollbackOnly();
            }));

    assertThat(deadLetter().headers())
        .containsEntry("x-warren-reason", "its transaction rolled back")
        .doesNotContainKey("x-warren-exception");
    assertThat(seen).containsExactly("a#1", "a#2", "a#3");
    assertThat(container.drain("q")).isEmpty();
  }

  @Test
  void nothingEscapesFromADeliveryThatTimedOut() throws Exception {
    container.fill("in", "a");
    deploy(
        recording(
            message -> {
              AmqpConnection enlisted = container.connect();
              enlisted.send("q", message);
              Jta.current().timeOut();
              enlisted.send("q", message);
            }));

    assertThat(deadLetter().textHeader("x-warren-exception").orElseThrow()).contains("timed out");
    assertThat(container.drain("q")).isEmpty();
  }

  @Test
  void aRejectedOrUnreadableMessageGetsOneAttempt() throws Exception {
    container.fill("in", "{not json", "{}", "other");
    deploy(
        recording(
            message -> {
              (message.text().equals("other") ? AmqpMessage.ofText("{") : message).body(Map.class);
              throw new RejectMessageException("no customer");
            }),
        "order=queue");

    assertThat(deadLetter().textHeader("x-warren-exception").orElseThrow())
        .contains("Cannot read", "java.util.Map");
    assertThat(deadLetter().textHeader("x-warren-exception").orElseThrow()).contains("no customer");
    assertThat(deadLetter().text()).isEqualTo("other");
    assertThat(seen).containsExactly("{not json#1", "{}#1", "other#1", "other#2", "other#3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "queue"})
  void theCountOutlivesARestart(String order) throws Exception {
    container.fill("in", "bad");
    deploy(recording(DeliveryTest::failIfBad), "retryDelay=2s", "retryJitter=0", "order=" + order);
    eventually().until(() -> !seen.isEmpty() && workersAreIdle());

    container.restart();
    connection = container.connect();
    deploy(recording(DeliveryTest::failIfBad));

    assertThat(deadLetter().headers()).containsEntry("x-warren-attempts", 3);
    assertThat(seen).containsOnlyOnce("bad#1").containsSubsequence("bad#2", "bad#3");
  }

  private static boolean workersAreIdle() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Stream::of)
        .noneMatch(frame -> frame.toString().contains("Consumption.process"));
  }

  @Test
  void waitingForTheContainerAndUndeployingSpendNoAttempts() throws Exception {
    container.fill("in", numbers(5));
    BeanFactory starting = recording(message -> {});
    starting.available = false;
    for (int round = 1; round <= 3; round++) {
      int refusals = starting.refusals.get();
      AutoCloseable deployment = deploy(starting, "maxAttempts=1");
      eventually().until(() -> starting.refusals.get() > refusals);
      deployment.close();
    }
    deploy(starting, "maxAttempts=1");
    starting.available = true;

    eventually().until(() -> seen.size() == 5);
    assertThat(seen).allMatch(delivery -> delivery.endsWith("#1"));
  }

  @Test
  void aRollbackByAContainerThatIsClosingSpendsNoAttempt() throws Exception {
    CountDownLatch closing = new CountDownLatch(1);
    BeanFactory bean =
        recording(
            message -> {
              pass(closing);
              Jta.current().setRollbackOnly();
            });
    container.fill("in", "a");
    AutoCloseable deployment = deploy(bean, "maxAttempts=1");
    eventually().until(() -> seen.size() == 1);
    bean.available = false;
    closing.countDown();
    eventually().until(() -> bean.refusals.get() > 0);
    deployment.close();

    deploy(recording(message -> {}), "maxAttempts=1");

    eventually().until(() -> seen.equals(List.of("a#1", "a#1")));
  }

  @Test
  void undeployingAfterAVetoSpendsNothingOfTheQueuesOwnLimit() throws Exception {
    connection.declare(AmqpQueue.named("counted").withArgument("x-delivery-limit", 10));
    container.fill("counted", "a");
    AutoCloseable deployment =
        container.deploy(
            recording(message -> Jta.current().veto()),
            "queue=counted",
            "order=queue",
            "retryDelay=1h");
    eventually().until(() -> seen.size() == 1);
    eventually().until(DeliveryTest::workersAreIdle);

    deployment.close();

    assertThat(connection.receive("counted", PATIENCE).orElseThrow().deliveryCount()).isEqualTo(2);
  }

  @Test
  void resumesWhenItsQueueComesBack() throws Exception {
    deploy(recording(message -> {}), "declare=false");
    connection.deleteQueue("in");

    container.fill("in", "a");

    eventually().until(() -> seen.equals(List.of("a#1")));
  }

  @Test
  void aMessageInDoubtComesAgainIfAnOperatorRollsItBack() throws Exception {
    BlockingQueue<Xid> doubtful = new LinkedBlockingQueue<>();
    container.fill("in", "a");
    deploy(
        recording(
            message -> {
              if (seen.size() == 1) {
                Jta.current().leaveInDoubt();
                doubtful.add(Jta.current().xid);
              }
            }));
    eventually().until(() -> !container.onEngine(g -> g.branches().list()).isEmpty());
    container.fill("in", "b");
    eventually().until(() -> seen.stream().anyMatch(each -> each.startsWith("b")));

    container.onEngine(
        gateway -> {
          gateway.branches().resolve(TestXid.idOf(doubtful.remove()), false);
          return true;
        });

    eventually().until(() -> seen.size() == 3);
    assertThat(seen.get(2)).startsWith("a");
  }

  @Test
  void oneKeyWaitsForItsRetryWhileAnotherGoesOn() throws Exception {
    for (String text : List.of("x bad", "x next", "y first", "y second")) {
      connection.send(
          "in", AmqpMessage.builder().text(text).header("k", text.charAt(0) + "").build());
    }
    deploy(
        recording(message -> failIfBad(AmqpMessage.ofText(message.text().substring(2)))),
        "order=header:k",
        "retryDelay=1h");

    eventually().until(() -> seen.size() == 3);
    assertThat(seen).containsExactlyInAnyOrder("x bad#1", "y first#1", "y second#1");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10})
  void orderByKeyHoldsAcrossRetriesAndBatches(int batchSize) throws Exception {
    Map<String, List<Integer>> handled = new ConcurrentHashMap<>();
    connection.bind("in", "amq.topic", "#");
    connection.inTransaction(
        () -> {
          for (int i = 0; i < 600; i++) {
            connection.publish("amq.topic", "key" + i % 7, AmqpMessage.ofJson(i));
          }
        });
    deploy(
        BeanFactory.ofBatches(
            batch -> {
              if (batch.stream()
                  .anyMatch(m -> m.body(Integer.class) % 13 == 0 && m.deliveryCount() < 3)) {
                throw new IllegalStateException("not yet");
              }
              for (AmqpMessage message : batch) {
                handled
                    .computeIfAbsent(message.routingKey(), key -> new CopyOnWriteArrayList<>())
                    .add(message.body(Integer.class));
              }
            }),
        "order=routing-key",
        "batchSize=" + batchSize);

    eventually().until(() -> handled.values().stream().mapToInt(List::size).sum() == 600);
    assertThat(handled.values())
        .hasSize(7)
        .allSatisfy(numbers -> assertThat(numbers).isSorted().doesNotHaveDuplicates());
  }

  @Test
  void aBadMessageInABatchIsDeadLetteredAlone() throws Exception {
    String[] texts = numbers(50);
    texts[17] = "bad";
    container.fill("in", texts);
    deploy(
        BeanFactory.ofBatches(
            batch -> {
              batch.forEach(DeliveryTest::failIfBad);
              batch.forEach(message -> seen.add(message.text() + "#" + message.deliveryCount()));
            }),
        "batchSize=20",
        "maxAttempts=1");

    assertThat(deadLetter().text()).isEqualTo("bad");
    eventually().until(() -> seen.size() == 49);
    assertThat(seen).doesNotHaveDuplicates().allMatch(delivery -> delivery.endsWith("#1"));
    assertThat(container.drain("dead")).isEmpty();
  }

  @Test
  void aBatchWaitsUntilItIsFullOrItsTimeIsUp() throws Exception {
    BlockingQueue<Integer> sizes = new LinkedBlockingQueue<>();
    BeanFactory bean = BeanFactory.ofBatches(batch -> sizes.add(batch.size()));
    AutoCloseable patient = deploy(bean, "batchSize=3", "batchWait=1h");
    Stream.of(numbers(5)).forEach(text -> container.fill("in", text));
    assertThat(sizes.poll(60, SECONDS)).isEqualTo(3);
    patient.close();

    deploy(bean, "batchSize=3", "batchWait=500ms");

    assertThat(sizes.poll(60, SECONDS)).isEqualTo(2);
  }
}
