package io.warren.broker.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.Return;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RoutingTest extends ClientFixture {
  private boolean topicMatches(String pattern, String key) throws Exception {
    boundQueue("q", "amq.topic", pattern);
    publish("amq.topic", key, "m");
    return channel.queueDelete("q").getMessageCount() == 1;
  }

  private boolean headersMatch(Map<String, Object> binding, Map<String, Object> headers)
      throws Exception {
    queue("q");
    channel.queueBind("q", "amq.headers", "", binding);
    publish("amq.headers", "", properties().headers(headers), "m");
    return channel.queueDelete("q").getMessageCount() == 1;
  }

  private void withAlternate(String name, Object alternate) throws Exception {
    channel.exchangeDeclare(name, "direct", false, false, Map.of("alternate-exchange", alternate));
  }

  @Test
  void bindsWhatExistsAndUnbindsAnything() throws Exception {
    queue("q");

    refused(404, c -> c.queueBind("missing", "amq.direct", "k"));
    refused(404, c -> c.queueBind("q", "missing", "k"));
    refused(404, c -> c.exchangeBind("missing", "amq.direct", "k"));
    channel.queueUnbind("missing", "missing", "k");
    channel.exchangeUnbind("missing", "missing", "k");
  }

  @Test
  void identifiesABindingByItsArgumentsInAnyOrder() throws Exception {
    Map<String, Object> forwards = new LinkedHashMap<>(Map.of("a", 1));
    forwards.put("b", 2);
    Map<String, Object> backwards = new LinkedHashMap<>(Map.of("b", 2));
    backwards.put("a", 1);
    queue("q");
    channel.queueBind("q", "amq.direct", "k", forwards);
    channel.queueBind("q", "amq.direct", "k", forwards);

    channel.queueUnbind("q", "amq.direct", "k");
    publish("amq.direct", "k", "bound");
    channel.queueUnbind("q", "amq.direct", "k", backwards);
    publish("amq.direct", "k", "unbound");

    assertThat(drain("q")).containsExactly("bound");
  }

  @Test
  void deliversOnceThroughManyPathsAndLoops() throws Exception {
    boundQueue("q", "amq.topic", "#");
    channel.queueBind("q", "amq.topic", "*");
    channel.queueBind("q", "amq.fanout", "");
    boundQueue("far", "amq.direct", "k");
    channel.exchangeBind("amq.fanout", "amq.topic", "#");
    channel.exchangeBind("amq.direct", "amq.fanout", "");
    channel.exchangeBind("amq.topic", "amq.direct", "k");

    publish("amq.topic", "k", "m");

    assertThat(drain("q")).containsExactly("m");
    assertThat(drain("far")).containsExactly("m");
  }

  @Test
  void matchesTopicsWordByWord() throws Exception {
    for (String pair :
        List.of(
            "a.* a.b",
            "a.# a",
            "a.# a.b.c",
            "#.b.# b",
            "a* a*",
            "# ",
            " ",
            "a.* a.",
            "a.*.b a..b")) {
      String[] parts = pair.split(" ", -1);
      assertThat(topicMatches(parts[0], parts[1])).as(pair).isTrue();
    }
    for (String pair : List.of("a.* a", "a.* a.b.c", "a* ab", "* ", "a.b a.*", " a", "#.a a.b")) {
      String[] parts = pair.split(" ", -1);
      assertThat(topicMatches(parts[0], parts[1])).as(pair).isFalse();
    }
  }

  @Test
  void takesNoExponentialTimeOverManyHashes() throws Exception {
    assertThat(topicMatches("#.a.".repeat(60) + "b", "a.".repeat(126) + "c")).isFalse();
    assertThat(topicMatches("#.".repeat(120) + "c", "a.".repeat(126) + "c")).isTrue();
  }

  @Test
  void matchesHeaders() throws Exception {
    Map<String, Object> headers = Map.of("a", 1, "x-b", 2);

    assertThat(headersMatch(Map.of("a", 1L), headers)).isTrue();
    assertThat(headersMatch(Map.of("a", "1"), headers)).isFalse();
    assertThat(headersMatch(Map.of("a", 1, "c", 3), headers)).isFalse();
    assertThat(headersMatch(Map.of("x-match", "any", "a", 1, "c", 3), headers)).isTrue();
    assertThat(headersMatch(Map.of("x-b", 9), headers)).isTrue();
    assertThat(headersMatch(Map.of("x-match", "all-with-x", "x-b", 9), headers)).isFalse();
    assertThat(headersMatch(Map.of("x-match", "any", "x-b", 2), headers)).isFalse();
    assertThat(headersMatch(Map.of("x-match", "any-with-x", "x-b", 2), headers)).isTrue();
    assertThat(headersMatch(Map.of(), null)).isTrue();
    assertThat(headersMatch(Collections.singletonMap("a", null), headers)).isTrue();
    assertThat(headersMatch(Collections.singletonMap("c", null), headers)).isFalse();
    queue("q");
    refused(406, c -> c.queueBind("q", "amq.headers", "", Map.of("x-match", "most")));
    refused(406, c -> c.queueBind("q", "amq.headers", "", Map.of("x-match", 1)));
  }

  @Test
  void matchesHeadersWhicheverTypeAClientGivesThem() throws Exception {
    queue("q");
    channel.queueBind("q", "amq.headers", "", Map.of("x-match", "any", "s", "ab", "n", 1.5));

    publish("amq.headers", "", properties().headers(Map.of("s", new byte[] {'a', 'b'})), "bytes");
    publish("amq.headers", "", properties().headers(Map.of("n", 1.5f)), "float");
    publish("amq.headers", "", properties().headers(Map.of("s", new byte[1], "n", 2f)), "other");

    assertThat(drain("q")).containsExactly("bytes", "float");
  }

  @Test
  void takesAnEmptyAlternateForNone() throws Exception {
    queue("q");
    withAlternate("x", "");
    List<Return> returns = returns();

    publishMandatory("x", "q");

    assertThat(drain("q")).isEmpty();
    assertThat(returns).hasSize(1);
  }

  @Test
  void returnsOnlyMandatoryMessages() throws Exception {
    List<Return> returns = returns();

    publish("amq.direct", "dropped", "m");
    publishMandatory("amq.direct", "nowhere");
    roundTrip(channel);

    assertThat(returns)
        .map(r -> List.of(r.getReplyCode(), r.getReplyText(), r.getExchange(), text(r.getBody())))
        .containsExactly(List.of(312, "NO_ROUTE", "amq.direct", "nowhere"));
    connectionRefused(540, c -> c.basicPublish("", "q", false, true, null, null));
  }

  @Test
  void fallsBackOnTheAlternateExchange() throws Exception {
    withAlternate("x", "amq.fanout");
    boundQueue("q", "amq.fanout", "");
    channel.exchangeBind("amq.topic", "x", "dead end");
    withAlternate("dangling", "missing");
    withAlternate("ping", "pong");
    withAlternate("pong", "ping");
    List<Return> returns = returns();

    publishMandatory("x", "caught");
    publishMandatory("x", "dead end");
    publishMandatory("dangling", "no alternate");
    publishMandatory("ping", "loop");

    assertThat(take("q").getEnvelope().getExchange()).isEqualTo("x");
    assertThat(depth("q")).isZero();
    assertThat(returns)
        .map(Return::getRoutingKey)
        .containsExactly("dead end", "no alternate", "loop");
    refused(406, channel, c -> withAlternate("bad", 1));
  }

  @Test
  void copiesToCcAndBlindlyToBcc() throws Exception {
    Map<String, Object> headers = Map.of("CC", List.of("cc", 7, "to"), "BCC", List.of("bcc"));
    channel.exchangeBind("amq.direct", "amq.fanout", "");
    for (String name : List.of("to", "cc", "bcc")) {
      boundQueue(name, "amq.direct", name);
    }

    for (String exchange : List.of("", "amq.fanout")) {
      publish(exchange, "to", properties().headers(headers), "m");

      for (String name : List.of("to", "cc", "bcc")) {
        GetResponse got = take(name);
        assertThat(got.getMessageCount()).isZero();
        assertThat(got.getEnvelope().getRoutingKey()).isEqualTo("to");
        assertThat(got.getProps().getHeaders()).containsOnlyKeys("CC");
        assertThat(header(got, "CC")).isEqualTo("[cc, 7, to]");
      }
    }
  }

  @Test
  void hidesBccFromReturnsAndWantsArrays() throws Exception {
    List<Return> returns = returns();
    Map<String, Object> headers = Map.of("CC", List.of("a"), "BCC", List.of("b"));

    channel.basicPublish("", "none", true, properties().headers(headers).build(), null);
    roundTrip(channel);

    assertThat(returns.get(0).getProperties().getHeaders()).containsOnlyKeys("CC");
    for (String name : List.of("CC", "BCC")) {
      refused(
          406, c -> c.basicPublish("", "q", properties().headers(Map.of(name, "a")).build(), null));
    }
  }
}
