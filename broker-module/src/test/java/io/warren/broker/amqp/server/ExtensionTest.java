package io.warren.broker.amqp.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Return;
import io.warren.broker.amqp.ClientFixture;
import io.warren.broker.management.Api;
import io.warren.broker.session.Pressure;
import io.warren.broker.settings.Settings;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** The protocol as docs/xa-extension.md gives it. The adapter's tests cover its use. */
class ExtensionTest extends ClientFixture {
  private static final Map<String, Object> SERVER = Map.of("server", "one", "run", "1");
  private static final Map<String, Object> BRANCH = Map.of("branch", "1:aa:bb");

  private static final class Speaker {
    final Channel channel;
    final BlockingQueue<Return> answers = new LinkedBlockingQueue<>();

    Speaker(Connection connection) throws Exception {
      channel = connection.createChannel();
      channel.addReturnListener(answers::add);
    }

    void tell(String operation, Map<String, Object> arguments, String body) throws Exception {
      var properties = properties().headers(arguments).build();
      channel.basicPublish("amq.warren", operation, true, properties, body.getBytes(UTF_8));
    }

    Return ask(String operation, Map<String, Object> arguments, String body) throws Exception {
      tell(operation, arguments, body);
      return answers.poll(PATIENCE_SECONDS, SECONDS);
    }

    String say(String operation, Map<String, Object> arguments) throws Exception {
      return ask(operation, arguments, "").getReplyText();
    }

    String get(String header, String operation, Map<String, Object> arguments) throws Exception {
      return ask(operation, arguments, "").getProperties().getHeaders().get(header).toString();
    }
  }

  @Test
  void isAdvertisedAndNamesTheSameBrokerAfterARestart() throws Exception {
    assertThat(connection.getServerProperties().toString()).contains("warren_xa=true");
    String before = new Speaker(connection).get("broker", "hello", Map.of());

    restart();

    assertThat(new Speaker(connection).get("broker", "hello", Map.of()))
        .isNotEmpty()
        .isEqualTo(before);
  }

  @Test
  void aWrongRequestIsRefusedByNameAndClosesNothing() throws Exception {
    Speaker speaker = new Speaker(connection);

    assertThat(speaker.say("recover", Map.of())).contains("must be hello");
    assertThat(speaker.say("hello", Map.of("server", "a@b", "run", "1"))).contains("'server'");
    assertThat(speaker.say("hello", SERVER)).isEqualTo("OK");
    assertThat(speaker.say("hello", SERVER)).contains("already");
    assertThat(speaker.say("dance", Map.of())).contains("no operation 'dance'");
    assertThat(speaker.say("prepare", Map.of())).contains("'branch'", "missing");
    assertThat(speaker.say("prepare", Map.of("branch", "1:x"))).contains("FORMAT");
    assertThat(speaker.say("prepare", Map.of("branch", "1::" + "00".repeat(65)))).contains("64");
    assertThat(speaker.say("release", Map.of("tag", "one"))).contains("'tag'");
    assertThat(speaker.say("release", Map.of("tag", 1))).contains("unknown delivery tag");
    assertThat(speaker.ask("commit", Map.of(), "a b c").getReplyText()).contains("TOKEN TAG");
    assertThat(speaker.ask("commit", Map.of(), "gone 1").getReplyCode()).isEqualTo(320);
    assertThat(speaker.ask("recover", Map.of(), "").getBody()).isEmpty();
  }

  @Test
  void aBranchNeedsAPermissionAndBelongsToItsUser() throws Exception {
    Speaker owner = new Speaker(connection);
    owner.say("hello", SERVER);
    assertThat(owner.say("prepare", BRANCH)).isEqualTo("OK");
    Api admin = Api.guest(broker);
    Api other = admin.addUser("other", "");
    admin.grant("other", "%2F", ".*", "^orders$", ".*");

    try (Connection theirs = other.amqp().newConnection()) {
      Speaker speaker = new Speaker(theirs);
      speaker.say("hello", SERVER);
      assertThat(speaker.say("recover", Map.of())).contains("ACCESS_REFUSED", "amq.warren");
      assertThat(speaker.say("prepare", Map.of("branch", "2::"))).contains("ACCESS_REFUSED");
      assertThat(speaker.say("commit", Map.of())).isEqualTo("OK");

      admin.grant("other", "%2F", ".*", ".*", ".*");
      assertThat(speaker.ask("recover", Map.of(), "").getBody()).isEmpty();
      assertThat(speaker.get("found", "rollback-prepared", BRANCH)).isEqualTo("nothing");
    }

    assertThat(text(owner.ask("recover", Map.of(), "").getBody())).isEqualTo("1:aa:bb\n");
    assertThat(owner.get("found", "forget", BRANCH)).isEqualTo("prepared");
    assertThat(owner.get("found", "commit-prepared", BRANCH)).isEqualTo("prepared");
  }

  @Test
  void aNameIsFreeOnceItsLastChannelHasClosed() throws Exception {
    Speaker first = new Speaker(connection);
    first.say("hello", SERVER);
    Speaker next = new Speaker(connect());
    Map<String, Object> nextRun = Map.of("server", "one", "run", "2");

    assertThat(next.say("hello", nextRun)).contains("RESOURCE_LOCKED");
    first.channel.close();
    assertThat(next.say("hello", nextRun)).isEqualTo("OK");
  }

  @Test
  void aCommitOfAcknowledgementsPassesAFullDiskAndWaitsForItsSync() throws Exception {
    queue("q");
    send("q", "m");
    roundTrip(channel);
    SteeredServer server = new SteeredServer(broker.gateway(), Settings.defaults());
    ConnectionFactory factory = factory();
    factory.setPort(server.port);
    try (Connection steered = factory.newConnection()) {
      Speaker speaker = new Speaker(steered);
      String token = speaker.get("token", "hello", Map.of());
      long tag = speaker.channel.basicGet("q", false).getEnvelope().getDeliveryTag();
      server.pressure(Pressure.LOW_DISK);
      server.holdSyncs();

      speaker.tell("commit", Map.of(), token + " " + tag);

      eventually().until(() -> server.awaitingSync() == 1);
      assertThat(speaker.answers).isEmpty();
      server.releaseSyncs();
      assertThat(speaker.answers.poll(PATIENCE_SECONDS, SECONDS).getReplyCode()).isEqualTo(200);
    }
    assertThat(drain("q")).isEmpty();
  }
}
