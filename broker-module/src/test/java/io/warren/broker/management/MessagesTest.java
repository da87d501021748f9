package io.warren.broker.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.warren.broker.Broker;
import io.warren.broker.engine.queue.Place;
import io.warren.broker.management.Messages.Shown;
import io.warren.broker.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Browsing, moving, replaying and pausing. */
class MessagesTest extends BrokerPerTest {
  private static final String QUEUES = "/api/queues/%2F/";
  private static final String PARKED = "warren.parked";
  private static final String NOWHERE = "{'x-dead-letter-exchange':'missing'}";

  private void rejectAll(String queue) {
    api.ok("POST " + QUEUES + queue + "/get", "{'count':100,'ackmode':'reject_requeue_false'}");
  }

  @Test
  void anIdNamesOneMessageOfOneQueue() {
    api.declare("a", "{}");
    api.declare("b", "{}");
    api.publish("a", "1", "2", "3");
    api.publish("b", "1");
    String id = api.get(QUEUES + "a/messages").get(0).get("id").asText();
    String chosen = "{'ids':['" + id + "']}";

    assertThat(api.get(QUEUES + "a/messages?after=" + id).findValuesAsText("payload"))
        .containsExactly("2", "3");
    assertThat(api.ok("POST " + QUEUES + "b/discard", chosen))
        .isEqualTo(Api.json("{'discarded':0}"));
    assertThat(api.ok("POST " + QUEUES + "a/discard", chosen))
        .isEqualTo(Api.json("{'discarded':1}"));
    assertThat(api.send("POST " + QUEUES + "a/discard", "{}").refused(400)).contains("ids");
    assertThat(api.browse("a")).containsExactly("2", "3");
  }

  @Test
  void browsingLeavesNoTrace() throws Exception {
    api.declare("q", "{'x-delivery-limit':0}");
    api.publish("q", "a", "b", "c");

    assertThat(api.get(QUEUES + "q/messages?offset=1&count=1").findValuesAsText("payload"))
        .containsExactly("b");

    assertThat(api.browse("q")).containsExactly("a", "b", "c");
    try (Connection connection = api.amqp().newConnection()) {
      assertThat(connection.createChannel().basicGet("q", true).getEnvelope().isRedeliver())
          .isFalse();
    }
  }

  @Test
  void movesChosenMessagesAndLeavesTheOthersInOrder() {
    api.declare("from", "{}");
    api.declare("to", "{}");
    api.publish("from", "a", "b", "c", "d", "e");
    List<String> ids = api.get(QUEUES + "from/messages").findValuesAsText("id");
    String chosen = "{'destination':'to','ids':['" + ids.get(3) + "','" + ids.get(1) + "']}";

    assertThat(api.ok("POST " + QUEUES + "from/move", chosen).get("moved").asInt()).isEqualTo(2);
    assertThat(api.ok("POST " + QUEUES + "from/move", chosen).get("moved").asInt()).isZero();
    api.ok("POST " + QUEUES + "from/move", "{'destination':'to','count':1}");
    api.ok("POST " + QUEUES + "from/move", "{'destination':'to','ids':[]}");

    assertThat(api.browse("from")).containsExactly("c", "e");
    assertThat(api.browse("to")).containsExactly("b", "d", "a");
  }

  @Test
  void aMoveNeverPushesAMessageOutOfAFullQueue() {
    api.declare("from", "{}");
    api.declare("to", "{'x-max-length':2}");
    api.publish("from", "a", "b", "c");

    assertThat(api.ok("POST " + QUEUES + "from/move", "{'destination':'to'}"))
        .isEqualTo(Api.json("{'moved':2,'skipped':1}"));
    assertThat(api.browse("from")).containsExactly("c");
    assertThat(api.browse("to")).containsExactly("a", "b");
  }

  @Test
  void aMistakenMoveIsRefusedAndMovesNothing() {
    api.declare("q", "{}");
    api.declare("to", "{}");
    api.publish("q", "a");
    String move = "POST " + QUEUES + "q/move";

    assertThat(api.send(move, "{'destination':'typo'}").refused(404)).contains("no queue 'typo'");
    assertThat(api.send(move, "{'destination':'q'}").refused(400)).contains("that it is in");
    assertThat(api.send(move, "{'destination':'to','id':'0-0'}").refused(400))
        .contains("id is unknown");
    assertThat(api.send(move, "{'destination':'to','ids':['x']}").refused(400)).contains("'x'");
    assertThat(api.browse("q")).containsExactly("a");
  }

  @Test
  void replayReturnsEachMessageToItsOwnQueueWithACleanRecord() {
    for (String queue : List.of("one", "two", "gone")) {
      api.declare(queue, NOWHERE);
      api.publish(queue, queue + "-1", queue + "-2");
      rejectAll(queue);
    }
    api.ok("DELETE " + QUEUES + "gone", "");
    assertThat(api.get(QUEUES + PARKED).get("parking").asBoolean()).isTrue();
    assertThat(api.get(QUEUES + PARKED + "/messages").get(0).toString())
        .contains("x-parked-reason");

    api.ok("POST " + QUEUES + PARKED + "/replay", "{'queue':'two'}");
    assertThat(api.browse("one")).isEmpty();
    assertThat(api.ok("POST " + QUEUES + PARKED + "/replay", ""))
        .isEqualTo(Api.json("{'replayed':2,'skipped':2}"));

    assertThat(api.browse("two")).containsExactly("two-1", "two-2");
    assertThat(api.browse(PARKED)).containsExactly("gone-1", "gone-2");
    JsonNode replayed = api.get(QUEUES + "one/messages").get(0);
    assertThat(replayed.at("/properties/headers")).isEmpty();
    assertThat(replayed.get("routing_key").asText()).isEqualTo("one");
  }

  @Test
  void replayEndsThoughItsMessagesDieAgainAndIgnoresTheLiving() {
    api.declare("dead", "{}");
    api.declare(
        "q", "{'x-message-ttl':0,'x-dead-letter-exchange':'','x-dead-letter-routing-key':'dead'}");
    api.publish("q", "a", "b");
    api.publish("dead", "never died");

    assertThat(api.ok("POST " + QUEUES + "dead/replay", ""))
        .isEqualTo(Api.json("{'replayed':2,'skipped':1}"));
  }

  @Test
  void anExclusiveQueueStaysItsOwners() throws Exception {
    try (Connection connection = api.amqp().newConnection()) {
      connection.createChannel().queueDeclare("private", false, true, false, null);

      assertThat(api.send("GET " + QUEUES + "private/messages", "").refused(400))
          .contains("exclusive");
      assertThat(api.get("/api/definitions").get("queues")).isEmpty();
    }
  }

  @Test
  void aPausedQueueTakesMessagesAndHandsNoneOut() throws Exception {
    api.declare("q", "{}");
    api.ok("PUT " + QUEUES + "q/pause", "");
    try (Connection connection = api.amqp().newConnection()) {
      connection.createChannel().basicConsume("q", (tag, delivery) -> {}, tag -> {});
      api.publish("q", "waits");
      String figures = QUEUES + "q?columns=paused,messages_ready";

      assertThat(api.get(figures)).isEqualTo(Api.json("{'paused':true,'messages_ready':1}"));
      api.ok("DELETE " + QUEUES + "q/pause", "");
      assertThat(api.get(figures)).isEqualTo(Api.json("{'paused':false,'messages_ready':0}"));
    }
  }

  @Test
  void aPublishThatIsNotKeptIsNotReportedAsRouted() {
    api.declare("full", "{'x-max-length':0,'x-overflow':'reject-publish'}");
    String publish = "POST /api/exchanges/%2F/amq.default/publish";

    assertThat(api.send(publish, "{'routing_key':'full','payload':''}").refused(400))
        .contains("full queue");
    assertThat(
            api.send(publish, "{'routing_key':'q','payload':'','properties':{'deliveryMode':2}}")
                .refused(400))
        .contains("deliveryMode", "delivery_mode");
    assertThat(
            api.send(publish, "{'routing_key':'q','payload':'','properties':{'user_id':'other'}}")
                .refused(400))
        .contains("user_id");
  }

  /** Priorities, requeued messages and segments on disk all take part, and then a restart. */
  @Test
  void movingAnyPartOfABacklogLosesAndRepeatsNothing(@TempDir Path data) throws Exception {
    Settings small =
        Settings.defaults()
            .withFreePorts()
            .with(Settings.DATA_DIR, data)
            .with(Settings.MEMORY_BUDGET, "4MiB");
    Random random = new Random(8);
    List<String> stay;
    List<String> go;
    try (Broker first = Broker.start(small);
        Connection connection = Api.guest(first).amqp().newConnection()) {
      Api.guest(first).declare("from", "{'x-max-priority':2}");
      Api.guest(first).declare("to", "{}");
      Channel channel = connection.createChannel();
      for (int i = 0; i < 6000; i++) {
        var properties = new BasicProperties.Builder().deliveryMode(2).priority(random.nextInt(3));
        channel.basicPublish("", "from", properties.build(), "%-500d".formatted(i).getBytes(UTF_8));
      }
      for (int i = 0; i < 100; i++) {
        channel.basicGet("from", false);
      }
      channel.close();

      Messages messages = first.management().messages(Management.OPERATOR, "/");
      List<Shown> all = messages.browse("from", Place.FIRST, 0, 10_000);
      assertThat(all).hasSize(6000).extracting(each -> each.id().place()).isSorted();
      List<Shown> chosen = all.stream().filter(each -> random.nextBoolean()).toList();
      messages.move(
          "from",
          "to",
          new Selection(
              6000, chosen.stream().map(Shown::id).collect(Collectors.toSet()), null, Place.FIRST));

      go = bodies(chosen);
      stay = new ArrayList<>(bodies(all));
      stay.removeAll(Set.copyOf(go));
      assertThat(bodies(messages.browse("from", Place.FIRST, 0, 10_000))).isEqualTo(stay);
      assertThat(
              new String(connection.createChannel().basicGet("from", true).getBody(), UTF_8)
                  .strip())
          .isEqualTo(stay.remove(0));
    }
    try (Broker second = Broker.start(small)) {
      Messages messages = second.management().messages(Management.OPERATOR, "/");

      assertThat(bodies(messages.browse("from", Place.FIRST, 0, 10_000))).isEqualTo(stay);
      assertThat(bodies(messages.browse("to", Place.FIRST, 0, 10_000))).isEqualTo(go);
    }
  }

  private static List<String> bodies(List<Shown> messages) {
    return messages.stream()
        .map(each -> new String(each.browsed().message().body(), UTF_8).strip())
        .toList();
  }

  @Test
  void aGetMustSayWhatBecomesOfTheMessages() {
    api.declare("q", "{}");

    assertThat(api.send("POST /api/queues/%2F/q/get", "{'count':1,'requeue':false}").refused(400))
        .contains("ackmode");
  }
}
