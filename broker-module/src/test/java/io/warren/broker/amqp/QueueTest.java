package io.warren.broker.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueTest extends ClientFixture {
  private String refusedArguments(String name, Map<String, Object> arguments) throws Exception {
    return refused(406, c -> c.queueDeclare(name, true, false, false, arguments)).getReplyText();
  }

  @Test
  void redeclaresOnlyWithTheSameFlags() throws Exception {
    queue("q");
    channel.queueDeclare("mine", false, true, false, null);

    refused(406, c -> c.queueDeclare("q", false, false, false, null));
    refused(406, c -> c.queueDeclare("q", true, false, true, null));
    refused(405, c -> c.queueDeclare("q", true, true, false, null));
    refused(405, c -> c.queueDeclare("mine", false, false, false, null));
  }

  @Test
  void comparesKnownArgumentsOnly() throws Exception {
    queue("plain");
    Map<String, Object> known =
        Map.of(
            "x-message-ttl", 1000,
            "x-expires", 100_000,
            "x-max-length", 1,
            "x-max-length-bytes", 1,
            "x-overflow", "drop-head",
            "x-dead-letter-exchange", "x",
            "x-max-priority", 1,
            "x-single-active-consumer", false,
            "x-queue-mode", "default");
    for (var argument : known.entrySet()) {
      assertThat(refusedArguments("plain", Map.ofEntries(argument))).contains(argument.getKey());
    }

    queue("plain", Map.of("unknown", 1, "x-queue-type", "classic"));
    queue("limited", Map.of("x-max-length", (byte) 5));
    queue("limited", Map.of("x-max-length", 5L));
    refusedArguments("limited", Map.of("x-max-length", 6));
    refusedArguments("limited", Map.of());
  }

  @Test
  void namesABadArgument() throws Exception {
    List<Map.Entry<String, Object>> bad =
        List.of(
            Map.entry("x-message-ttl", "1000"),
            Map.entry("x-message-ttl", -1),
            Map.entry("x-message-ttl", 315_360_000_001L),
            Map.entry("x-expires", 0),
            Map.entry("x-max-length", -1),
            Map.entry("x-max-length-bytes", 1.5),
            Map.entry("x-overflow", "spill"),
            Map.entry("x-queue-type", "magic"),
            Map.entry("x-max-priority", 256),
            Map.entry("x-max-priority", -1),
            Map.entry("x-dead-letter-exchange", 1),
            Map.entry("x-dead-letter-routing-key", "without an exchange"),
            Map.entry("x-single-active-consumer", "yes"));
    for (var argument : bad) {
      assertThat(refusedArguments("q", Map.ofEntries(argument))).contains(argument.getKey());
    }
    assertThat(queueExists("q")).isFalse();
  }

  @Test
  void acceptsQuorumQueuesAndRefusesStreams() throws Exception {
    Map<String, Object> quorum = Map.of("x-queue-type", "quorum", "x-quorum-initial-group-size", 3);

    queue("q", quorum);

    refusedArguments("q", Map.of("x-queue-type", "classic"));
    refused(406, c -> c.queueDeclare("r", false, false, false, quorum));
    refused(406, c -> c.queueDeclare("r", true, false, true, quorum));
    refused(406, c -> c.queueDeclare("r", true, true, false, quorum));
    assertThat(refusedArguments("s", Map.of("x-queue-type", "stream"))).contains("stream");
  }

  @Test
  void takesTheTypeUndefinedForNone() throws Exception {
    queue("q", Map.of("x-queue-type", "undefined"));
    send("q", "m");

    queue("q");
    queue("q", Map.of("x-queue-type", "classic"));

    assertThat(drain("q")).containsExactly("m");
  }

  @Test
  void acceptsAnyLongConsumerTimeout() throws Exception {
    for (long timeout : new long[] {Long.MAX_VALUE, Long.MAX_VALUE - 1}) {
      queue("q" + timeout, Map.of("x-consumer-timeout", timeout));
      send("q" + timeout, "m");
      long tag = takeTag("q" + timeout);
      roundTrip(channel);

      channel.basicAck(tag, false);

      assertThat(depth("q" + timeout)).isZero();
    }
  }

  @Test
  void makesUpNamesThatNobodyElseMayDeclare() throws Exception {
    String name = channel.queueDeclare("", false, false, false, null).getQueue();

    assertThat(name).matches("amq\\.gen-[\\w-]{22}");
    assertThat(queueExists(name)).isTrue();
    refused(403, c -> c.queueDeclare(name, false, false, false, null));
    refused(403, c -> c.queueDeclare("amq.mine", false, false, false, null));
  }

  @Test
  void takesAnEmptyNameForTheLastDeclaredQueue() throws Exception {
    queue("q");
    channel.queueBind("", "amq.direct", "");
    publish("amq.direct", "q", "m");

    assertThat(drain("")).containsExactly("m");
    refused(404, c -> c.basicGet("", true));
    refused(404, c -> c.queueBind("", "amq.direct", "k"));
  }

  @Test
  void countsAndPurgesReadyMessagesOnly() throws Exception {
    queue("q");
    send("q", "1", "2", "3");

    assertThat(take("q").getMessageCount()).isEqualTo(2);
    assertThat(depth("q")).isEqualTo(2);
    assertThat(channel.queuePurge("q").getMessageCount()).isEqualTo(2);
    channel.basicRecover();
    assertThat(drain("q")).containsExactly("1");
    refused(404, c -> c.queuePurge("missing"));
  }

  @Test
  void deletesOnCondition() throws Exception {
    queue("q");
    send("q", "held", "ready");
    long held = takeTag("q");
    queue("consumed");
    consume("consumed");

    refused(406, c -> c.queueDelete("q", false, true));
    refused(406, c -> c.queueDelete("consumed", true, false));
    assertThat(channel.queueDelete("q", true, false).getMessageCount()).isEqualTo(1);
    channel.basicAck(held, false);
    assertThat(channel.queueDelete("q").getMessageCount()).isZero();

    queue("q");
    send("q", "held");
    take("q");
    assertThat(channel.queueDelete("q", false, true).getMessageCount()).isZero();
  }

  @Test
  void locksAnExclusiveQueueToItsConnection() throws Exception {
    Connection owner = connect();
    try (Channel first = owner.createChannel()) {
      first.queueDeclare("q", false, true, false, null);
      first.queueDeclare("q", true, true, false, null);
      first.queueBind("q", "amq.direct", "k");
    }

    refused(405, c -> c.queueDeclare("q", false, true, false, null));
    refused(405, c -> c.queueDeclarePassive("q"));
    refused(405, c -> new Receiver(c, "q", true, Map.of()));
    refused(405, c -> c.basicGet("q", true));
    refused(405, c -> c.queuePurge("q"));
    refused(405, c -> c.queueDelete("q"));
    refused(405, c -> c.queueBind("q", "amq.direct", "other"));
    refused(405, c -> c.queueUnbind("q", "amq.direct", "k"));
    send("q", "from outside");
    new Receiver(owner.createChannel(), "q", true, Map.of()).expect("from outside");

    owner.close();
    assertThat(queueExists("q")).isFalse();
  }

  @Test
  void autoDeletesWithTheLastConsumer() throws Exception {
    channel.queueDeclare("q", false, false, true, null);
    send("q", "1");
    assertThat(drain("q")).containsExactly("1");
    Receiver first = consume("q");
    Receiver second = consume("q");

    channel.basicCancel(first.tag);
    assertThat(queueExists("q")).isTrue();
    channel.basicCancel(second.tag);
    assertThat(queueExists("q")).isFalse();
  }

  @Test
  void expiresAnUnusedQueueHoweverMuchIsPublishedToIt() throws Exception {
    channel.queueDeclare("consumed", false, false, false, Map.of("x-expires", 1000));
    Receiver receiver = consume("consumed");
    queue("fed", Map.of("x-expires", 1100));
    var returns = returns();

    eventually()
        .until(
            () -> {
              publishMandatory("", "fed");
              return !returns.isEmpty();
            });

    send("consumed", "alive");
    receiver.expect("alive");
  }

  @Test
  void keepsAQueueThatIsDeclaredOrPolled() throws Exception {
    queue("declared", Map.of("x-expires", 2000));
    queue("polled", Map.of("x-expires", 2000));
    queue("clock", Map.of("x-message-ttl", 2500));
    send("clock", "tick");

    eventually()
        .until(() -> depth("declared") == 0 && drain("polled").isEmpty() && depth("clock") == 0);

    assertThat(queueExists("declared") && queueExists("polled")).isTrue();
  }

  @Test
  void keepsAnyNameSafeOnDisk() throws Exception {
    List<String> names = List.of("../x", "/etc/x", ".", "CON", "a\0b", "語".repeat(85), "A", "a");
    for (String name : names) {
      queue(name);
      send(name, name);
      send(name, properties().deliveryMode(1), "transient");
    }

    restart();

    for (String name : names) {
      assertThat(drain(name)).containsExactly(name);
    }
  }
}
