package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.codec.Method.BASIC_CONSUME;
import static io.warren.broker.amqp.codec.Method.BASIC_PUBLISH;
import static io.warren.broker.amqp.codec.Method.TX_SELECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import io.warren.broker.amqp.ClientFixture;
import io.warren.broker.amqp.WireClient;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each direction's buffers get half a mebibyte here, and messages may be far larger. */
class MemoryBoundsTest extends ClientFixture {
  private static final int LARGE = 8 << 20;
  private static final Settings SMALL =
      Settings.defaults()
          .with(Settings.MEMORY_BUDGET, "4MiB")
          .with(Settings.MAX_MESSAGE_SIZE, LARGE)
          .with(Settings.STALL_TIMEOUT, 0);

  private final List<WireClient> clients = new ArrayList<>();
  private SteeredServer server;

  @BeforeEach
  void steer() throws Exception {
    queue("q");
    server = new SteeredServer(broker.gateway(), SMALL);
  }

  @AfterEach
  void disconnect() throws Exception {
    for (WireClient client : clients) {
      client.close();
    }
  }

  private void closeStalledClientsQuickly() {
    server = new SteeredServer(broker.gateway(), SMALL.with(Settings.STALL_TIMEOUT, "1s"));
  }

  private WireClient client() throws IOException {
    clients.add(WireClient.open(server.port));
    return clients.get(clients.size() - 1);
  }

  static CompletableFuture<?> flushInBackground(WireClient client) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            client.flush();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        task -> new Thread(task).start());
  }

  private void fill(String queue, int messages, int size) throws IOException {
    for (int i = 0; i < messages; i++) {
      channel.basicPublish("", queue, null, new byte[size]);
    }
    roundTrip(channel);
  }

  /** Sends this many 128 KiB frames of a message of the largest size. */
  private static WireClient startLargeMessage(WireClient client, int channel, int frames) {
    client.out.method(channel, BASIC_PUBLISH).uint16(0).uint16(0).octet(0).end();
    client.contentHeader(channel, 60, LARGE);
    for (int i = 0; i < frames; i++) {
      client.frame(3, channel, new byte[131_072]);
    }
    return client;
  }

  @Test
  void aClaimedLengthTakesNoMemory() throws Exception {
    WireClient client = client();
    for (int number = 2; number <= 2000; number++) {
      startLargeMessage(client.openChannel(number), number, 0).frame(3, number, new byte[1]);
    }
    for (int number = 2; number <= 2000; number++) {
      client.expect(AMQP.Channel.OpenOk.class);
    }

    client.publish("q", new byte[100_000]).get("q").expect(AMQP.Basic.GetOk.class);
  }

  @Test
  void manyLargeMessagesTakeTurns() throws Exception {
    List<CompletableFuture<?>> sending = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      sending.add(flushInBackground(client().selectConfirms().publish("q", new byte[2 << 20])));
    }
    sending.forEach(CompletableFuture::join);

    for (WireClient client : clients) {
      client.expect(AMQP.Basic.Ack.class);
    }
    assertThat(depth("q")).isEqualTo(8);
  }

  @Test
  void smallMessagesAndAcksPassAStalledUpload() throws Exception {
    WireClient stalled = startLargeMessage(client(), 1, 8).flush();
    eventually().until(() -> server.received(stalled) > 1 << 20);

    WireClient other = client().selectConfirms().publish("q", new byte[1000]);

    other.expect(AMQP.Basic.Ack.class);
  }

  @Test
  void closesAStalledUploadThatOthersWaitFor() throws Exception {
    closeStalledClientsQuickly();
    WireClient stalled = startLargeMessage(client(), 1, 8).flush();
    eventually().until(() -> server.received(stalled) > 1 << 20);

    WireClient other = client().selectConfirms().publish("q", new byte[100_000]);

    other.expect(AMQP.Basic.Ack.class);
    assertThat(stalled.expectClose(506).getReplyText()).contains("left unfinished");
  }

  @Test
  void limitsUnfinishedMessagesOnOneConnection() throws Exception {
    WireClient client = client();
    for (int number = 2; number <= 4; number++) {
      client.openChannel(number).expect(AMQP.Channel.OpenOk.class);
    }

    for (int number = 2; number <= 4; number++) {
      startLargeMessage(client, number, 60);
    }

    assertThat(client.expectClose(506).getReplyText()).contains("unfinished messages");
  }

  @Test
  void leavesMessagesInTheQueueWhileAConsumerDoesNotRead() throws Exception {
    fill("q", 1000, 32_000);
    WireClient slow = client().consume("q", false).flush();
    eventually().until(() -> depth("q") < 1000);

    // Its acks and publishes are still read.
    queue("other");
    slow.ack(1).publish("other", new byte[1]).flush();
    eventually().until(() -> depth("other") == 1);
    assertThat(depth("q")).isGreaterThan(500);

    slow.expect(AMQP.Basic.ConsumeOk.class);
    for (int tag = 1; tag <= 1000; tag++) {
      assertThat(slow.expect(AMQP.Basic.Deliver.class).getDeliveryTag()).isEqualTo(tag);
    }
  }

  @Test
  void leavesGetsUnreadWhileTheirAnswersAre() throws Exception {
    fill("q", 1000, 32_000);
    WireClient slow = client();
    for (int i = 0; i < 1000; i++) {
      slow.get("q");
    }
    slow.flush();
    eventually().until(() -> depth("q") < 1000);
    assertThat(depth("q")).isGreaterThan(500);

    for (int i = 0; i < 1000; i++) {
      slow.expect(AMQP.Basic.GetOk.class);
    }
  }

  @Test
  void dropsConsumersThatStallWithAllTheMemory() throws Exception {
    closeStalledClientsQuickly();
    int stalled = 4;
    for (int i = 0; i < stalled; i++) {
      boundQueue("stalled" + i, "amq.fanout", "");
      client().consume("stalled" + i, false).expect(AMQP.Basic.ConsumeOk.class);
    }
    channel.basicPublish("amq.fanout", "", null, new byte[LARGE]);

    eventually().until(() -> server.connections().size() < stalled);

    send("q", "m");
    WireClient healthy = client().consume("q", true);
    healthy.expect(AMQP.Basic.ConsumeOk.class);
    healthy.expect(AMQP.Basic.Deliver.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aLongQueueLeavesRoomOnTheSocketForOtherConsumers(int channelOfOther) throws Exception {
    queue("other");
    fill("q", 2000, 16_000);
    fill("other", 1, 1);
    WireClient client = client().consume("q", true).openChannel(2);
    client
        .out
        .method(channelOfOther, BASIC_CONSUME)
        .uint16(0)
        .shortString("other")
        .uint16(2)
        .uint32(0)
        .end();

    List<Object> keys = new ArrayList<>();
    while (!keys.contains("other")) {
      if (client.next().getMethod() instanceof AMQP.Basic.Deliver delivery) {
        keys.add(delivery.getRoutingKey());
      }
    }

    assertThat(Collections.frequency(keys, "q")).isLessThan(1000);
  }

  @Test
  void servesOthersInTheMiddleOfACostlyRead() throws Exception {
    for (int i = 0; i < 1000; i++) {
      channel.queueDeclareNoWait("f" + i, false, false, false, Map.of("x-max-length", 1));
      channel.queueBindNoWait("f" + i, "amq.fanout", "", null);
    }
    channel.queueBind("q", "amq.fanout", "");
    WireClient busy = client();
    int messages = 600; // few enough bytes for one read
    for (int i = 0; i < messages; i++) {
      busy.about(BASIC_PUBLISH, "amq.fanout").uint16(0).end(MessageProperties.NONE, new byte[0]);
    }
    CompletableFuture<Long> firstSeen = server.firstCountOfPublishes();

    busy.flush();

    assertThat(firstSeen.join()).isLessThan(messages);
    eventually().until(() -> depth("q") == messages);
  }

  @Test
  void limitsReturnsThatAwaitACommit() throws Exception {
    WireClient client = client().send(1, TX_SELECT);
    client.expect(AMQP.Tx.SelectOk.class);

    for (int i = 0; i < 2; i++) {
      client
          .about(BASIC_PUBLISH, "")
          .shortString("nowhere")
          .bit(true)
          .end(MessageProperties.NONE, new byte[LARGE]);
    }

    assertThat(client.expect(AMQP.Channel.Close.class).getReplyText()).contains("await a commit");
  }
}
