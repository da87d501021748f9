package io.warren.broker.cli;

import static com.rabbitmq.client.MessageProperties.PERSISTENT_BASIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Kills a broker under load, again and again. One client publishes with confirms, one commits each
 * number to two queues, and one moves messages from the first of those to a third in transactions.
 * After each restart they go on from what the queues hold, so that in the end every queue must hold
 * consecutive numbers. {@code -Dkills} sets how often.
 */
class KillLoopIT extends JarPerTest {
  private static final List<String> QUEUES = List.of("confirmed", "left", "right", "moved");

  private interface Client {
    void run(Channel channel) throws Exception;
  }

  private final ExecutorService clients = Executors.newCachedThreadPool();
  private final AtomicLong confirmed = new AtomicLong();
  private final AtomicLong committed = new AtomicLong();
  private final AtomicLong moved = new AtomicLong();
  private final ConnectionFactory factory = new ConnectionFactory();

  @AfterEach
  void stopClients() {
    clients.shutdownNow();
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void losesNothingConfirmedAndHalvesNoTransaction() throws Exception {
    factory.setHost("127.0.0.1");
    factory.setAutomaticRecoveryEnabled(false);
    Random random = new Random(1);
    for (int kills = Integer.getInteger("kills", 8); kills > 0; kills--) {
      Process broker = restart();
      long confirmsWanted = confirmed.get() + random.nextInt(4_000);
      long movesWanted = moved.get() + 10 + random.nextInt(50);
      List<Future<?>> running =
          List.of(start(this::publish), start(this::commitToBoth), start(this::move));
      await()
          .atMost(Duration.ofMinutes(3))
          .pollInterval(Duration.ofMillis(7))
          .until(
              () ->
                  (confirmed.get() > confirmsWanted && moved.get() > movesWanted)
                      || running.stream().anyMatch(Future::isDone));
      for (Future<?> client : running) {
        assertThat(client.isDone() ? client.get() : null).as("a client's early end").isNull();
      }
      broker.destroyForcibly().waitFor();
      for (Future<?> client : running) {
        client.get();
      }
    }

    restart();
    assertThat(drain("confirmed")).isEqualTo(numbers(0, confirmed.get()));
    assertThat(drain("right")).isEqualTo(numbers(0, committed.get()));
    assertThat(drain("moved")).isEqualTo(numbers(0, moved.get()));
    assertThat(drain("left")).isEqualTo(numbers(moved.get(), committed.get()));
    System.out.printf("Kept %s confirms, %s commits and %s moves%n", confirmed, committed, moved);
  }

  /** Work whose answer the kill cut off may be there too, but only whole. */
  private Process restart() throws Exception {
    Process broker = serve(Map.of());
    factory.setPort(portOf(broker));
    try (Connection connection = factory.newConnection()) {
      Channel channel = connection.createChannel();
      List<Long> depths = new ArrayList<>();
      for (String queue : QUEUES) {
        depths.add((long) channel.queueDeclare(queue, true, false, false, null).getMessageCount());
      }
      assertThat(depths.get(0)).isGreaterThanOrEqualTo(confirmed.getAndSet(depths.get(0)));
      assertThat(depths.get(2) - committed.getAndSet(depths.get(2))).isBetween(0L, 1L);
      assertThat(depths.get(3) - moved.getAndSet(depths.get(3))).isBetween(0L, 1L);
      assertThat(depths.get(1) + depths.get(3)).isEqualTo(depths.get(2));
    }
    return broker;
  }

  /** The future gives the exception that ended the client. */
  private Future<?> start(Client client) {
    return clients.submit(
        () -> {
          try (Connection connection = factory.newConnection()) {
            client.run(connection.createChannel());
            return null;
          } catch (Exception e) {
            return e;
          }
        });
  }

  private void publish(Channel channel) throws Exception {
    long first = confirmed.get();
    channel.confirmSelect();
    channel.addConfirmListener((tag, multiple) -> confirmed.set(first + tag), (tag, many) -> {});
    for (long number = first; number < first + 50_000; number++) {
      channel.basicPublish("", "confirmed", PERSISTENT_BASIC, body(number));
      if (number % 200 == 0) {
        channel.waitForConfirmsOrDie();
      }
    }
    while (channel.isOpen()) {
      channel.messageCount("confirmed"); // The disk has had enough; wait for the kill.
    }
  }

  private void commitToBoth(Channel channel) throws Exception {
    channel.txSelect();
    while (channel.isOpen()) {
      channel.basicPublish("", "left", PERSISTENT_BASIC, body(committed.get()));
      channel.basicPublish("", "right", PERSISTENT_BASIC, body(committed.get()));
      channel.txCommit();
      committed.incrementAndGet();
    }
  }

  private void move(Channel channel) throws Exception {
    channel.txSelect();
    while (channel.isOpen()) {
      GetResponse got = channel.basicGet("left", false);
      if (got != null) {
        channel.basicPublish("", "moved", PERSISTENT_BASIC, got.getBody());
        channel.basicAck(got.getEnvelope().getDeliveryTag(), false);
        channel.txCommit();
        moved.incrementAndGet();
      }
    }
  }

  private List<Long> drain(String queue) throws Exception {
    try (Connection connection = factory.newConnection()) {
      Channel channel = connection.createChannel();
      long count = channel.messageCount(queue);
      BlockingQueue<Long> received = new LinkedBlockingQueue<>();
      channel.basicConsume(
          queue, true, (tag, it) -> received.add(ByteBuffer.wrap(it.getBody()).getLong()), t -> {});
      List<Long> numbers = new ArrayList<>();
      while (numbers.size() < count) {
        numbers.add(received.take());
      }
      return numbers;
    }
  }

  private static byte[] body(long number) {
    return ByteBuffer.allocate(2_000).putLong(number).array();
  }

  private static List<Long> numbers(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }
}
