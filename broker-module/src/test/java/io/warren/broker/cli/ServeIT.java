package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import io.warren.broker.amqp.WireClient;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.settings.Setting;
import io.warren.broker.settings.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServeIT extends JarPerTest {
  private static byte[] numbered(int number) {
    return Integer.toString(number).getBytes(UTF_8);
  }

  @Test
  void keepsWhatItConfirmedOrCommittedThroughAKill() throws Exception {
    Process first = serve(Map.of());
    int port = portOf(first);
    long confirmed = 0;
    try (WireClient publisher = WireClient.open(port).selectConfirms();
        WireClient transactor = WireClient.open(port)) {
      transactor.declare("tx", false, true).send(1, Method.TX_SELECT).publish("tx", numbered(1));
      transactor.send(1, Method.TX_COMMIT).publish("tx", numbered(2));
      transactor.expect(AMQP.Tx.SelectOk.class);
      transactor.expect(AMQP.Tx.CommitOk.class);
      publisher.declare("q", false, true);
      for (int i = 1; i <= 20_000; i++) {
        publisher.publish("q", numbered(i));
      }
      while (confirmed < 5000) {
        confirmed = publisher.expect(AMQP.Basic.Ack.class).getDeliveryTag();
      }

      first.destroyForcibly().waitFor();
    }

    try (WireClient client = WireClient.open(portOf(serve(Map.of())))) {
      assertThat(client.get("tx").next().getContentBody()).isEqualTo(numbered(1));
      client.get("tx").expect(AMQP.Basic.GetEmpty.class);
      client.consume("q", true).expect(AMQP.Basic.ConsumeOk.class);
      for (int i = 1; i <= confirmed; i++) {
        assertThat(client.next().getContentBody()).isEqualTo(numbered(i));
      }
    }
  }

  @Test
  void turnsAwayASecondBrokerAndEndsPolitely() throws Exception {
    Process first = serve(Map.of());
    try (WireClient client = WireClient.open(portOf(first))) {
      assertThat(outputOf(serve(Map.of(), "--data-dir", directory.toString()), 1))
          .contains(directory.toString(), "locked by a broker in another process")
          .doesNotContain("\tat ");

      first.toHandle().destroy();

      client.expectClose(320);
    }
  }

  @Test
  void explainsItsFlagsAndNamesMistakes() throws Exception {
    assertThat(outputOf(serve(Map.of(), "--help"), 0))
        .contains(Settings.ALL.stream().map(Setting::name).toList());
    assertThat(outputOf(serve(Map.of(), "--data-dri", "x"), 2))
        .contains("--data-dri", "--data-dir");
    assertThat(outputOf(serve(Map.of(), "--heartbeat", "soon"), 2)).contains("'soon'", "heartbeat");
    assertThat(outputOf(serve(Map.of("WARREN_DATADIR", "x")), 2))
        .contains("Did you mean WARREN_DATA_DIR?");
  }
}
