package io.warren.broker.amqp;

import static io.warren.broker.amqp.WireClient.CAPABLE;
import static io.warren.broker.amqp.codec.Method.ACCESS_REQUEST;
import static io.warren.broker.amqp.codec.Method.CONNECTION_UPDATE_SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ConnectionFactory;
import io.warren.broker.Broker;
import io.warren.broker.message.FieldTable;
import io.warren.broker.settings.Settings;
import io.warren.broker.settings.Version;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HandshakeTest extends ClientFixture {
  private WireClient socket() throws Exception {
    return new WireClient(broker.port());
  }

  @Test
  void answersAnotherProtocolWithItsOwnHeader() throws Exception {
    for (String greeting : new String[] {"AMQP\0\1\0\0", "AMQP\1\1\b\0", "GET / HTTP/1.1\r\n"}) {
      try (WireClient client = socket()) {
        assertThat(client.bytes(greeting.getBytes(UTF_8)).rest())
            .isEqualTo("AMQP\0\0\t\1".getBytes(UTF_8));
      }
    }
  }

  @Test
  void introducesItself() throws Exception {
    try (WireClient client = socket()) {
      client.out.protocolHeader();
      AMQP.Connection.Start start = client.expect(AMQP.Connection.Start.class);

      assertThat(start.getMechanisms()).hasToString("PLAIN AMQPLAIN ANONYMOUS");
      assertThat(start.getLocales()).hasToString("en_US");
      Map<String, Object> properties = start.getServerProperties();
      assertThat(properties.get("product")).hasToString("Warren");
      assertThat(properties.get("version")).hasToString("4.2.0");
      assertThat(properties.get("warren_version")).hasToString(Version.WARREN);
      assertThat(Version.WARREN).matches("\\d+\\.\\d+\\.\\d+.*");
      assertThat(properties.get("capabilities").toString())
          .contains(
              "publisher_confirms=true",
              "exchange_exchange_bindings=true",
              "basic.nack=true",
              "consumer_cancel_notify=true",
              "connection.blocked=true",
              "consumer_priorities=true",
              "authentication_failure_close=true",
              "per_consumer_qos=true",
              "direct_reply_to=true");
    }
  }

  @Test
  void logsInWithAmqplainAndAnonymouslyAndProposesRabbitMqsLimits() throws Exception {
    byte[] table = FieldTable.of(Map.of("LOGIN", "guest", "PASSWORD", "guest")).wire();
    try (WireClient named = socket().startOk(CAPABLE, "AMQPLAIN", table);
        WireClient anonymous = socket().startOk(CAPABLE, "ANONYMOUS", new byte[0])) {
      AMQP.Connection.Tune tune = named.expect(AMQP.Connection.Tune.class);

      assertThat(new int[] {tune.getChannelMax(), tune.getFrameMax(), tune.getHeartbeat()})
          .containsExactly(2047, 131_072, 60);
      anonymous.expect(AMQP.Connection.Tune.class);
    }
  }

  @Test
  void refusesLimitsOutOfRangeByName() throws Exception {
    try (WireClient small = socket().logIn(CAPABLE).tune(0, 4095, 0);
        WireClient large = socket().logIn(CAPABLE).tune(0, 131_073, 0);
        WireClient many = socket().logIn(CAPABLE).tune(2048, 0, 0)) {
      assertThat(small.expectClose(530).getReplyText()).contains("frame_max = 4095");
      assertThat(large.expectClose(530).getReplyText()).contains("frame_max = 131073");
      assertThat(many.expectClose(530).getReplyText()).contains("channel_max = 2048");
    }
  }

  @Test
  void cutsBodiesToTheSmallestFrameMax() throws Exception {
    try (WireClient client = socket().logIn(CAPABLE).tune(0, 4096, 0).enter()) {
      client.declare("q", false, true).publish("q", new byte[4089]).get("q");
      client.nextFrame();
      client.nextFrame();

      assertThat(client.nextFrame().getPayload()).hasSize(4088);
      assertThat(client.nextFrame().getPayload()).hasSize(1);
    }
  }

  @Test
  void tellsOfWrongCredentialsOnlyThoseWhoAsk() throws Exception {
    byte[] wrong = "\0guest\0hunter2".getBytes(UTF_8);
    try (WireClient capable = socket().startOk(CAPABLE, "PLAIN", wrong);
        WireClient old = socket().startOk(FieldTable.EMPTY, "PLAIN", wrong)) {
      assertThat(capable.expectClose(403).getReplyText())
          .contains("authentication mechanism PLAIN")
          .doesNotContain("hunter2");
      assertThat(old.rest()).isEmpty();
    }
  }

  @Test
  void namesAnUnknownMechanismAndAMalformedResponse() throws Exception {
    try (WireClient unknown = socket().startOk(CAPABLE, "GUESS", new byte[0]);
        WireClient plain = socket().startOk(CAPABLE, "PLAIN", "guest".getBytes(UTF_8));
        WireClient table = socket().startOk(CAPABLE, "AMQPLAIN", new byte[0])) {
      assertThat(unknown.expectClose(403).getReplyText()).contains("GUESS");
      assertThat(plain.expectClose(403).getReplyText()).contains("PLAIN");
      assertThat(table.expectClose(403).getReplyText()).contains("LOGIN");
    }
  }

  @Test
  void keepsVirtualHostsApartAndRefusesUnknownOnes() throws Exception {
    restart(settings -> settings.with(Settings.VIRTUAL_HOSTS, "/, shop"));
    queue("q");
    ConnectionFactory factory = factory();
    factory.setVirtualHost("shop");

    try (var shop = factory.newConnection();
        WireClient lost = socket().logIn(CAPABLE).tune(0, 0, 0).askFor("nowhere")) {
      refused(404, shop.createChannel(), other -> other.queueDeclarePassive("q"));
      assertThat(lost.expectClose(530).getReplyText()).contains("nowhere");
    }
  }

  @Test
  void allowsNothingBeforeItsTurn() throws Exception {
    try (WireClient early = socket().logIn(CAPABLE).askFor("/");
        WireClient channel = socket().logIn(CAPABLE).tune(0, 0, 0).openChannel(1)) {
      assertThat(early.expectClose(503).getReplyText()).contains("expected connection.tune-ok");
      assertThat(channel.expectClose(503).getReplyText()).contains("expected connection.open");
    }
  }

  @Test
  void servesAHandshakeThatComesInOneWrite() throws Exception {
    try (WireClient client = socket().startOk(CAPABLE, "ANONYMOUS", new byte[0])) {
      client.tune(0, 0, 0).askFor("/").openChannel(1);

      client.expect(AMQP.Connection.Tune.class);
      client.expect(AMQP.Connection.OpenOk.class);
      client.expect(AMQP.Channel.OpenOk.class);
    }
  }

  @Test
  void limitsTheTimeBeforeLogin() throws Exception {
    try (var strict =
            Broker.startTemporary(Settings.defaults().with(Settings.HANDSHAKE_TIMEOUT, "500ms"));
        WireClient silent = new WireClient(strict.port());
        WireClient slow = new WireClient(strict.port())) {
      slow.out.protocolHeader();

      assertThat(text(slow.rest())).contains("the handshake was not finished in time");
      assertThat(silent.rest()).isEmpty();
    }
  }

  @Test
  void limitsTheBytesBeforeLogin() throws Exception {
    try (WireClient large = socket();
        WireClient chatty = socket()) {
      large.out.protocolHeader();
      large.prefix(1, 0, 8193).expect(AMQP.Connection.Start.class);
      chatty.out.protocolHeader();
      chatty.expect(AMQP.Connection.Start.class);
      for (int i = 0; i < 5000; i++) {
        chatty.out.heartbeat();
      }

      large.expectClose(501);
      assertThat(chatty.expectClose(530).getReplyText()).contains("before login");
    }
  }

  @Test
  void limitsConnections() throws Exception {
    restart(settings -> settings.with(Settings.MAX_CONNECTIONS, 1));

    assertThatThrownBy(this::connect).rootCause().hasMessageContaining("max-connections (1)");
    connection.close();
    assertThat(connect().isOpen()).isTrue();
  }

  @Test
  void sendsHeartbeatsAndDropsASilentClient() throws Exception {
    try (WireClient client = socket().logIn(CAPABLE).tune(0, 0, 1).enter()) {
      assertThat(client.nextFrame().getType()).isEqualTo(8);
      assertThat(client.expectClose(320).getReplyText()).contains("missed heartbeats");
      assertThat(client.rest()).isEmpty();
    }
  }

  @Test
  void answersUpdateSecretAndTheObsoleteAccessRequest() throws Exception {
    try (WireClient client = WireClient.open(broker.port())) {
      client.out.method(0, CONNECTION_UPDATE_SECRET).longString(new byte[3]).shortString("").end();
      client.out.method(1, ACCESS_REQUEST).shortString("/data").bit(false).end();

      client.expect(AMQP.Connection.UpdateSecretOk.class);
      assertThat(client.expect(AMQP.Access.RequestOk.class).getTicket()).isEqualTo(1);
    }
  }
}
