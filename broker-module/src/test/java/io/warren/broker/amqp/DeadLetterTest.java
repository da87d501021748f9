package io.warren.broker.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeadLetterTest extends ClientFixture {
  private void dyingInto(String name, String target, Map<String, Object> more) throws Exception {
    Map<String, Object> arguments = new HashMap<>(more);
    arguments.put("x-dead-letter-exchange", "");
    arguments.put("x-dead-letter-routing-key", target);
    queue(name, arguments);
  }

  private void reject(String queue) throws Exception {
    channel.basicReject(takeTag(queue), false);
  }

  @SuppressWarnings("unchecked")
  private static List<Map<String, Object>> deaths(GetResponse message) {
    return (List<Map<String, Object>>) message.getProps().getHeaders().get("x-death");
  }

  private static List<String> history(GetResponse message) {
    return deaths(message).stream()
        .map(death -> death.get("queue") + " " + death.get("reason") + " " + death.get("count"))
        .toList();
  }

  @Test
  void deadLettersForThreeReasonsButNotOnPurgeOrDelete() throws Exception {
    queue("dead");
    dyingInto("q", "dead", Map.of("x-max-length", 1));

    send("q", "pushed out", "rejected");
    reject("q");
    send("q", properties().expiration("1"), "expired");

    assertThat(history(take("dead"))).containsExactly("q maxlen 1");
    assertThat(history(take("dead"))).containsExactly("q rejected 1");
    assertThat(history(take("dead"))).containsExactly("q expired 1");
    send("q", "purged");
    channel.queuePurge("q");
    send("q", "deleted");
    channel.queueDelete("q");
    assertThat(drain("dead")).isEmpty();
  }

  @Test
  void recordsTheDeath() throws Exception {
    queue("dead");
    dyingInto("q", "dead", Map.of());
    channel.queueBind("q", "amq.direct", "k");
    Map<String, Object> headers =
        Map.of(
            "CC", List.of("cc"),
            "BCC", List.of("bcc"),
            "x-death", List.of(Map.of("queue", "q", "reason", "rejected", "count", 41L)));
    publish("amq.direct", "k", properties().expiration("600000").headers(headers), "m");
    channel.basicReject(takeTag("q"), true);

    reject("q");

    GetResponse dead = take("dead");
    assertThat(dead.getEnvelope().getExchange()).isEmpty();
    assertThat(dead.getEnvelope().getRoutingKey()).isEqualTo("dead");
    assertThat(dead.getEnvelope().isRedeliver()).isFalse();
    assertThat(dead.getProps().getExpiration()).isNull();
    assertThat(deaths(dead)).hasSize(1);
    Map<String, Object> death = deaths(dead).get(0);
    assertThat(death).containsEntry("count", 1L);
    assertThat(death.get("time")).isInstanceOf(Date.class);
    assertThat(death.get("exchange")).hasToString("amq.direct");
    assertThat(death.get("routing-keys")).hasToString("[k, cc]");
    assertThat(death.get("original-expiration")).hasToString("600000");
  }

  @Test
  void routesAgainByAllTheOriginalKeysUnlessGivenOne() throws Exception {
    for (String key : List.of("q", "cc", "bcc", "given")) {
      boundQueue("dead-" + key, "amq.direct", key);
    }
    queue("q", Map.of("x-dead-letter-exchange", "amq.direct"));
    queue(
        "r", Map.of("x-dead-letter-exchange", "amq.direct", "x-dead-letter-routing-key", "given"));
    var copies = properties().headers(Map.of("CC", List.of("cc"), "BCC", List.of("bcc")));
    send("q", copies, "own keys");
    send("r", copies, "given key");

    reject("q");
    reject("r");

    assertThat(text(take("dead-given").getBody())).isEqualTo("given key");
    for (String key : List.of("q", "cc", "bcc")) {
      assertThat(drain("dead-" + key)).as(key).containsExactly("own keys");
    }
  }

  @Test
  void usesTheDeadLetterExchangesAlternate() throws Exception {
    channel.exchangeDeclare(
        "x", "direct", false, false, Map.of("alternate-exchange", "amq.fanout"));
    boundQueue("dead", "amq.fanout", "");
    queue("q", Map.of("x-dead-letter-exchange", "x"));
    send("q", "m");

    reject("q");

    assertThat(take("dead").getEnvelope().getExchange()).isEqualTo("x");
  }

  @Test
  void countsLapsOfALoopWithARejection() throws Exception {
    dyingInto("work", "wait", Map.of());
    dyingInto("wait", "work", Map.of("x-message-ttl", 1));
    send("work", "m");

    reject("work");
    reject("work");
    reject("work");

    GetResponse back = take("work");
    assertThat(history(back)).containsExactly("wait expired 3", "work rejected 3");
    assertThat(List.of("queue", "reason", "exchange"))
        .map(
            field ->
                header(back, "x-first-death-" + field)
                    + "|"
                    + header(back, "x-last-death-" + field))
        .containsExactly("work|wait", "rejected|expired", "|");
  }

  @Test
  void breaksALoopWithoutARejectionAtThatQueueOnly() throws Exception {
    queue("q", Map.of("x-dead-letter-exchange", "amq.fanout", "x-message-ttl", 1));
    channel.queueBind("q", "amq.fanout", "");
    boundQueue("witness", "amq.fanout", "");

    send("q", "1");
    assertThat(text(take("witness").getBody())).isEqualTo("1");
    send("q", properties().expiration("1"), "2");

    assertThat(text(take("witness").getBody())).isEqualTo("2");
    assertThat(depth("q")).isZero();
  }
}
