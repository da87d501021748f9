package io.warren.broker.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.GetResponse;
import io.warren.broker.message.MessageProperties;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MessageTest extends ClientFixture {
  /** Sends headers, given in hexadecimal, through a queue. */
  private String echo(String entries) throws Exception {
    HexFormat hex = HexFormat.of();
    byte[] wire = hex.parseHex("2000" + hex.toHexDigits(entries.length() / 2) + entries);
    try (WireClient client = WireClient.open(broker.port())) {
      client.declare("q", false, true).publishing("q").end(MessageProperties.trusted(wire), wire);
      client.get("q").nextFrame();
      byte[] header = client.nextFrame().getPayload();
      return hex.formatHex(Arrays.copyOfRange(header, 12 + 6, header.length));
    }
  }

  @Test
  void keepsHeadersByteForByteAndInOrder() throws Exception {
    String entries =
        String.join(
            "",
            "017a" + "7401", // z: t
            "0179" + "62ff", // y: b
            "0178" + "42ff", // x: B
            "0177" + "73ffff", // w: s
            "0176" + "75ffff", // v: u
            "0175" + "69ffffffff", // u: i
            "0174" + "5300000002fffe", // t: S, not UTF-8
            "017a" + "56"); // z again: V

    assertThat(echo(entries)).isEqualTo(entries);
  }

  @Test
  void turnsTheLongTagThatFewClientsReadIntoTheOneAllDo() throws Exception {
    assertThat(echo("016b" + "4c0000000000000007" + "0161" + "4100000009" + "4c0000000000000008"))
        .isEqualTo("016b" + "6c0000000000000007" + "0161" + "4100000009" + "6c0000000000000008");
  }

  @Test
  void keepsEveryPropertyAndFieldTypeAcrossARestart() throws Exception {
    Date time = Date.from(Instant.ofEpochSecond(1_700_000_000));
    Map<String, Object> headers = new HashMap<>();
    headers.putAll(Map.of("t", true, "b", (byte) -1, "s", (short) -2, "I", -3, "l", -4L));
    headers.putAll(Map.of("f", 1.5f, "d", 2.5, "D", new BigDecimal("3.25"), "T", time));
    headers.putAll(Map.of("A", List.of(1, true), "F", Map.of("inner", 1)));
    headers.put("V", null);
    BasicProperties.Builder sent =
        properties()
            .headers(headers)
            .contentType("text/plain")
            .contentEncoding("gzip")
            .priority(9)
            .correlationId("c")
            .replyTo("r")
            .expiration("600000")
            .messageId("m")
            .timestamp(time)
            .type("t")
            .userId("guest")
            .appId("a")
            .clusterId("k");
    queue("q");
    send("q", sent, "body");

    restart();

    assertThat(take("q").getProps()).isEqualTo(sent.build());
  }

  @Test
  void tellsApartMessagesThatDifferInOneByte() throws Exception {
    boundQueue("q", "amq.fanout", "");
    List<String> names = List.of("a", "a", "b", "", "é", "é", "è", "a");
    for (String name : names) {
      publish("amq.fanout", name, properties().type(name), name);
    }

    for (String name : names) {
      GetResponse got = take("q");
      assertThat(got.getEnvelope().getRoutingKey()).isEqualTo(name);
      assertThat(got.getProps().getType()).isEqualTo(name);
    }
  }

  @Test
  void leavesTheDeliveryModeUnchecked() throws Exception {
    queue("q");
    send("q", properties().deliveryMode(7), "odd");

    assertThat(take("q").getProps().getDeliveryMode()).isEqualTo(7);
  }

  @Test
  void refusesAnotherUsersId() throws Exception {
    refused(406, other -> other.basicPublish("", "q", properties().userId("eve").build(), null));
  }

  @Test
  void carriesBodiesUpToTheLimit() throws Exception {
    queue("q");
    byte[] largest = new byte[16 << 20];
    new Random(1).nextBytes(largest);

    channel.basicPublish("", "q", properties().build(), largest);

    assertThat(Arrays.mismatch(take("q").getBody(), largest)).isEqualTo(-1);
    assertThat(
            refused(406, other -> other.basicPublish("", "q", null, new byte[largest.length + 1]))
                .getReplyText())
        .contains("16777217", "16777216");
  }
}
