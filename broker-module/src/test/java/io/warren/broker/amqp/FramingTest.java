package io.warren.broker.amqp;

import static io.warren.broker.amqp.WireClient.CAPABLE;
import static io.warren.broker.amqp.codec.Method.BASIC_CANCEL_OK;
import static io.warren.broker.amqp.codec.Method.BASIC_GET;
import static io.warren.broker.amqp.codec.Method.BASIC_PUBLISH;
import static io.warren.broker.amqp.codec.Method.CHANNEL_CLOSE_OK;
import static io.warren.broker.amqp.codec.Method.CHANNEL_FLOW;
import static io.warren.broker.amqp.codec.Method.CONNECTION_CLOSE;
import static io.warren.broker.amqp.codec.Method.QUEUE_DECLARE;
import static io.warren.broker.amqp.codec.Method.TX_COMMIT_OK;
import static io.warren.broker.amqp.codec.Method.TX_SELECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class FramingTest extends ClientFixture {
  /** Asserts that the frames end their own connection with this code, and no other. */
  private String closes(int code, Consumer<WireClient> frames) throws IOException {
    try (WireClient client = WireClient.open(broker.port())) {
      frames.accept(client);
      String text = client.expectClose(code).getReplyText();
      roundTrip(channel);
      return text;
    }
  }

  private static Consumer<WireClient> afterPublish(Consumer<WireClient> frames) {
    return client -> {
      client.publishing("q").end();
      frames.accept(client);
    };
  }

  private static Consumer<WireClient> withProperties(byte... wire) {
    return client -> client.publishing("q").end(MessageProperties.trusted(wire), new byte[0]);
  }

  @Test
  void refusesMalformedFrames() throws Exception {
    assertThat(closes(501, c -> c.prefix(8, 0, 0).bytes((byte) 0xCD))).contains("0xcd");
    assertThat(closes(501, c -> c.frame(9, 0, new byte[0]))).contains("type 9");
    closes(501, c -> c.send(1, QUEUE_DECLARE));
    closes(501, c -> c.frame(1, 1, new byte[2]));
    closes(501, c -> c.prefix(1, 1, -1));
    closes(501, afterPublish(c -> c.contentHeader(1, 60, 1).frame(3, 1, new byte[2])));
  }

  @Test
  void acceptsAPayloadOfExactlyFrameMax() throws Exception {
    queue("q");
    try (WireClient client = WireClient.open(broker.port())) {
      client.publishing("q").end();
      client.contentHeader(1, 60, 131_072).frame(3, 1, new byte[131_072]).get("q");

      assertThat(client.next().getContentBody()).hasSize(131_072);
    }
    closes(501, afterPublish(c -> c.contentHeader(1, 60, 131_073).prefix(3, 1, 131_073)));
  }

  @Test
  void publishesNothingFromAFrameThatEndsBadly() throws Exception {
    queue("q");

    closes(501, afterPublish(c -> c.contentHeader(1, 60, 1).prefix(3, 1, 1).bytes(new byte[2])));

    assertThat(depth("q")).isZero();
  }

  @Test
  void refusesFramesOutOfOrder() throws Exception {
    closes(505, c -> c.contentHeader(1, 60, 0));
    closes(505, c -> c.frame(3, 1, new byte[1]));
    closes(505, c -> c.frame(3, 1, new byte[0]));
    closes(505, c -> c.contentHeader(0, 60, 0));
    closes(505, afterPublish(c -> c.get("q")));
    closes(505, afterPublish(c -> c.frame(3, 1, new byte[1])));
    closes(505, afterPublish(c -> c.contentHeader(1, 50, 0)));
    closes(505, afterPublish(c -> c.contentHeader(1, 60, 1).contentHeader(1, 60, 1)));
    closes(505, c -> c.frame(8, 1, new byte[0]));
  }

  @Test
  void namesAnUnknownOrMisplacedMethod() throws Exception {
    assertThat(closes(503, c -> c.frame(1, 1, new byte[] {0, 60, 9, 9}))).contains("2313");
    assertThat(closes(503, c -> c.send(1, TX_COMMIT_OK))).contains("tx.commit-ok");
    closes(503, c -> c.send(1, CONNECTION_CLOSE));
  }

  @Test
  void refusesMethodsOnTheWrongChannel() throws Exception {
    closes(504, c -> c.openChannel(1));
    closes(504, c -> c.openChannel(0));
    closes(504, c -> c.close(2));
    closes(504, c -> c.send(2, TX_SELECT));
    closes(504, c -> c.send(0, TX_SELECT));
  }

  @Test
  void refusesMalformedFields() throws Exception {
    byte[] unknownType = {0x20, 0, 0, 0, 0, 5, 1, 'k', 'U', 0, 1};
    byte[] hugeString = {0x20, 0, 0, 0, 0, 7, 1, 'k', 'S', 0x7F, -1, -1, -1};

    assertThat(closes(502, withProperties(unknownType))).contains("unknown field type");
    closes(502, withProperties(hugeString));
    closes(
        502,
        c -> c.about(QUEUE_DECLARE, "q").octet(0).longString(new byte[] {1, 'k', 'U', 0, 1}).end());
    closes(501, c -> c.about(QUEUE_DECLARE, "q").octet(0).uint32(Integer.MAX_VALUE).end());
    assertThat(closes(502, c -> c.out.method(1, BASIC_GET).uint16(0).uint16(0x01FF).octet(0).end()))
        .contains("UTF-8");
  }

  @Test
  void refusesTablesThatNestTooDeeply() throws Exception {
    int levels = 10_000;
    ByteBuffer nested = ByteBuffer.allocate(6 * levels);
    while (nested.hasRemaining()) {
      nested.put((byte) 0).put((byte) 'F').putInt(nested.remaining() - 4);
    }

    assertThat(
            closes(502, c -> c.about(QUEUE_DECLARE, "q").octet(0).longString(nested.array()).end()))
        .contains("deeper than " + FieldTable.MAX_NESTING);
  }

  @Test
  void countsChannelsRatherThanTheirNumbers() throws Exception {
    try (WireClient client = new WireClient(broker.port()).logIn(CAPABLE).tune(2, 0, 0).enter()) {
      client.openChannel(60_000).expect(AMQP.Channel.OpenOk.class);
      client.close(1).expect(AMQP.Channel.CloseOk.class);
      client.openChannel(7).expect(AMQP.Channel.OpenOk.class);

      client.openChannel(8).expectClose(530);
    }
  }

  @Test
  void limitsChannelsOverAllConnections() throws Exception {
    restart(
        settings ->
            settings.with(Settings.MEMORY_BUDGET, "4MiB").with(Settings.MAX_CHANNELS, 9999));
    try (WireClient client = WireClient.open(broker.port())) {
      for (int number = 2; number < 4096; number++) {
        client.openChannel(number);
      }
      for (int number = 2; number < 4096; number++) {
        client.expect(AMQP.Channel.OpenOk.class);
      }

      assertThat(client.openChannel(4096).expectClose(506).getReplyText())
          .contains("4096 channels");
    }
    roundTrip(connection.createChannel());
  }

  @Test
  void discardsAChannelsFramesUntilCloseOk() throws Exception {
    queue("q");
    try (WireClient client = WireClient.open(broker.port())) {
      client.declare("missing", true, true).publish("q", new byte[9]).declare("r", false, false);

      AMQP.Channel.Close close = client.expect(AMQP.Channel.Close.class);
      assertThat(close.getReplyText()).isEqualTo("NOT_FOUND - no queue 'missing' in vhost '/'");
      assertThat(new int[] {close.getClassId(), close.getMethodId()}).containsExactly(50, 10);

      client.send(1, CHANNEL_CLOSE_OK).openChannel(1).expect(AMQP.Channel.OpenOk.class);
      client.get("q").expect(AMQP.Basic.GetEmpty.class);
    }
    assertThat(queueExists("r")).isFalse();
  }

  @Test
  void forgivesFramesThatCloseOkOvertookAfterAFailedPublishOrAck() throws Exception {
    queue("q");
    try (WireClient client = WireClient.open(broker.port())) {
      client.ack(9).expect(AMQP.Channel.Close.class);

      client.send(1, CHANNEL_CLOSE_OK).publish("q", new byte[9]).get("q");

      client.openChannel(1).expect(AMQP.Channel.OpenOk.class);
      client.get("q").expect(AMQP.Basic.GetEmpty.class);
      client.get("missing").expect(AMQP.Channel.Close.class);
      assertThat(client.send(1, CHANNEL_CLOSE_OK).get("q").expectClose(504).getMethodId())
          .isEqualTo(BASIC_GET.methodId());
    }
  }

  @Test
  void answersACloseThatCrossesItsOwn() throws Exception {
    try (WireClient client = WireClient.open(broker.port())) {
      client.get("missing").close(1);

      client.expect(AMQP.Channel.Close.class);
      client.expect(AMQP.Channel.CloseOk.class);
      client.send(1, CHANNEL_CLOSE_OK).openChannel(1).expect(AMQP.Channel.OpenOk.class);

      client.openChannel(1).expectClose(504);
      client.close(0).expect(AMQP.Connection.CloseOk.class);
      assertThat(client.rest()).isEmpty();
    }
  }

  @Test
  void cutsALongReplyTextBetweenCharacters() throws Exception {
    assertThat(refused(404, other -> other.basicGet("語".repeat(85), true)).getReplyText())
        .startsWith("NOT_FOUND - no queue '語")
        .endsWith("語...");
  }

  @Test
  void supportsFlowOnlyWhenActive() throws Exception {
    try (WireClient client = WireClient.open(broker.port())) {
      client.out.method(1, CHANNEL_FLOW).bit(true).end();
      assertThat(client.expect(AMQP.Channel.FlowOk.class).getActive()).isTrue();
    }
    closes(540, c -> c.out.method(1, CHANNEL_FLOW).bit(false).end());
  }

  @Test
  void assemblesMessagesInterleavedAcrossChannels() throws Exception {
    queue("q");
    try (WireClient client = WireClient.open(broker.port())) {
      client.openChannel(2).expect(AMQP.Channel.OpenOk.class);
      client.publishing("q").end();
      client.contentHeader(1, 60, 2).frame(3, 1, new byte[] {'a'});
      client.out.method(2, BASIC_PUBLISH).uint16(0).shortString("").shortString("q").octet(0).end();
      client.contentHeader(2, 60, 1).frame(3, 2, new byte[] {'x'}).frame(3, 1, new byte[] {'b'});
      client.declare("q", true, false).expect(AMQP.Queue.DeclareOk.class);
    }

    assertThat(drain("q")).containsExactly("x", "ab");
  }

  @Test
  void sendsNoBodyFrameForAnEmptyBody() throws Exception {
    try (WireClient client = WireClient.open(broker.port())) {
      client.declare("q", false, true).publish("q", new byte[0]).get("q").get("q");

      assertThat(client.nextFrame().getType()).isEqualTo(1);
      assertThat(client.nextFrame().getType()).isEqualTo(2);
      client.expect(AMQP.Basic.GetEmpty.class);
    }
  }

  @Test
  void notifiesOfCancellationOnlyThoseWhoAsk() throws Exception {
    queue("q");
    try (WireClient capable = WireClient.open(broker.port());
        WireClient old =
            new WireClient(broker.port()).logIn(FieldTable.EMPTY).tune(0, 0, 0).enter()) {
      String tag = capable.consume("q", false).expect(AMQP.Basic.ConsumeOk.class).getConsumerTag();
      old.consume("q", false).expect(AMQP.Basic.ConsumeOk.class);

      channel.queueDelete("q");

      AMQP.Basic.Cancel cancel = capable.expect(AMQP.Basic.Cancel.class);
      assertThat(cancel.getConsumerTag()).isEqualTo(tag);
      assertThat(cancel.getNowait()).isTrue();
      old.send(1, TX_SELECT).expect(AMQP.Tx.SelectOk.class);
      capable.out.method(1, BASIC_CANCEL_OK).shortString(tag).end();
      capable.expectClose(503);
    }
  }
}
