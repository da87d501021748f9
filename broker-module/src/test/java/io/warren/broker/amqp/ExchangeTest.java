package io.warren.broker.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExchangeTest extends ClientFixture {
  @Test
  void predeclaresRabbitMqsExchanges() throws Exception {
    for (String name : List.of("direct", "fanout", "topic", "headers", "match", "rabbitmq.trace")) {
      assertThat(exchangeExists("amq." + name)).as(name).isTrue();
    }
  }

  @Test
  void redeclaresOnlyWhatIsEquivalent() throws Exception {
    channel.exchangeDeclare("x", "direct", true);

    channel.exchangeDeclare("x", "direct", true, false, Map.of("unknown", 1));
    refused(406, c -> c.exchangeDeclare("x", "topic", true));
    refused(406, c -> c.exchangeDeclare("x", "direct", false));
    refused(406, c -> c.exchangeDeclare("x", "direct", true, true, null));
    refused(406, c -> c.exchangeDeclare("x", "direct", true, false, true, null));
    refused(
        406, c -> c.exchangeDeclare("x", "direct", true, false, Map.of("alternate-exchange", "a")));
    refused(404, c -> c.exchangeDeclarePassive("y"));
    refused(406, c -> c.exchangeDeclare("y", "magic"));
  }

  @Test
  void protectsReservedNames() throws Exception {
    queue("q");

    channel.exchangeDeclare("amq.topic", "topic", true);
    refused(403, c -> c.exchangeDeclare("amq.mine", "topic"));
    refused(403, c -> c.exchangeDelete("amq.topic"));
    refused(403, c -> c.exchangeDelete("amq.missing"));
    refused(403, c -> c.exchangeDeclare("", "direct", true));
    refused(403, c -> c.exchangeDeclarePassive(""));
    refused(403, c -> c.exchangeDelete(""));
    refused(403, c -> c.queueBind("q", "", "k"));
    refused(403, c -> c.queueUnbind("q", "", "q"));
    refused(403, c -> c.exchangeBind("", "amq.topic", "k"));
    refused(403, c -> c.exchangeBind("amq.topic", "", "k"));
  }

  @Test
  void countsOnlyOutgoingBindingsAsUse() throws Exception {
    channel.exchangeDeclare("source", "fanout");
    channel.exchangeDeclare("destination", "fanout");
    channel.exchangeBind("destination", "source", "");

    refused(406, c -> c.exchangeDelete("source", true));
    channel.exchangeDelete("destination", true);
    channel.exchangeDelete("source", true);
    channel.exchangeDelete("source");

    assertThat(exchangeExists("source")).isFalse();
  }

  @Test
  void autoDeletesAlongAChain() throws Exception {
    for (String name : List.of("first", "second", "unbound", "unused")) {
      channel.exchangeDeclare(name, "fanout", false, true, null);
    }
    channel.exchangeBind("second", "first", "");
    boundQueue("q", "second", "");
    channel.queueBind("q", "unbound", "");

    channel.queueUnbind("q", "unbound", "");
    channel.queueUnbind("q", "unused", "");
    assertThat(exchangeExists("unbound")).isFalse();
    assertThat(exchangeExists("first")).isTrue();

    channel.queueDelete("q");
    assertThat(exchangeExists("second")).isFalse();
    assertThat(exchangeExists("first")).isFalse();
    assertThat(exchangeExists("unused")).isTrue();
  }

  @Test
  void refusesPublishesToMissingAndInternalExchanges() throws Exception {
    channel.exchangeDeclare("inner", "fanout", false, false, true, null);
    channel.exchangeBind("inner", "amq.fanout", "");
    boundQueue("q", "inner", "");

    refused(404, c -> c.basicPublish("missing", "", null, null));
    refused(403, c -> c.basicPublish("inner", "", null, null));
    publish("amq.fanout", "", "through");

    assertThat(drain("q")).containsExactly("through");
  }

  @Test
  void takesAnyNameButDropsLineBreaks() throws Exception {
    channel.exchangeDeclare("a b/ü\r\n語", "direct");

    assertThat(exchangeExists("a b/ü語")).isTrue();
    assertThat(channel.queueDeclare("q\r\n1", false, false, false, null).getQueue())
        .isEqualTo("q1");
  }

  @Test
  void keepsOnlyDurableTopologyAcrossARestart() throws Exception {
    channel.exchangeDeclare("kept", "direct", true);
    channel.exchangeDeclare("lost", "direct", false);
    boundQueue("q", "kept", "k");
    channel.queueBind("q", "lost", "k");
    channel.queueDeclare("transient", false, false, false, null);

    restart();

    assertThat(exchangeExists("lost")).isFalse();
    assertThat(queueExists("transient")).isFalse();
    publish("kept", "k", "m");
    assertThat(drain("q")).containsExactly("m");
  }
}
