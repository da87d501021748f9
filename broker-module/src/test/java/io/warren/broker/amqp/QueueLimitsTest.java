package io.warren.broker.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Time to live, length limits and priorities. */
class QueueLimitsTest extends ClientFixture {
  /** Declares "q", whose dead letters go to "dead". */
  private void limited(Map<String, Object> limits) throws Exception {
    Map<String, Object> arguments = new HashMap<>(limits);
    arguments.put("x-dead-letter-exchange", "amq.fanout");
    boundQueue("dead", "amq.fanout", "");
    queue("q", arguments);
  }

  private String nextDead() {
    return text(take("dead").getBody());
  }

  @Test
  void appliesTheShorterTimeToLive() throws Exception {
    limited(Map.of("x-message-ttl", (short) 50));
    queue("long", Map.of("x-message-ttl", 315_360_000_000L));

    send("q", properties().expiration("3600000"), "by the queue");
    send("long", properties().expiration("50"), "by itself");

    assertThat(nextDead()).isEqualTo("by the queue");
    eventually().until(() -> depth("long") == 0);
  }

  @Test
  void refusesAMalformedExpiration() throws Exception {
    queue("q");
    for (String bad : List.of("", "1.5", "10x", "-1", "99999999999999999999")) {
      refused(406, c -> c.basicPublish("", "q", properties().expiration(bad).build(), null));
    }
  }

  @Test
  void deliversWithoutTimeOrRoomOnlyToAWaitingConsumer() throws Exception {
    for (String limit : List.of("x-message-ttl", "x-max-length")) {
      limited(Map.of(limit, 0));
      send("q", "nobody");
      assertThat(nextDead()).isEqualTo("nobody");
      channel.basicQos(1);
      Receiver receiver = consume("q");

      send("q", "taken", "no room");

      receiver.expect("taken");
      assertThat(nextDead()).isEqualTo("no room");
      channel.queueDelete("q");
    }
  }

  @Test
  void expiresEachMessageAtItsOwnDeadline() throws Exception {
    limited(Map.of());

    send("q", "lasting");
    send("q", properties().expiration("50"), "brief");

    assertThat(nextDead()).isEqualTo("brief");
    assertThat(depth("q")).isEqualTo(1);
    assertThat(drain("q")).containsExactly("lasting");
  }

  @Test
  void expiresAHeldMessageOnlyOnceItIsRequeued() throws Exception {
    limited(Map.of("x-message-ttl", 300));
    channel.basicQos(1);
    Receiver receiver = consume("q");
    send("q", "held", "clock");
    long tag = receiver.expect("held");
    assertThat(nextDead()).isEqualTo("clock");
    assertThat(depth("dead")).isZero();

    channel.basicReject(tag, true);

    assertThat(nextDead()).isEqualTo("held");
  }

  @Test
  void dropsTheHeadCountingReadyMessagesOnly() throws Exception {
    limited(Map.of("x-max-length", 2));
    channel.confirmSelect();
    send("q", "held");
    long held = takeTag("q");

    send("q", "1", "2", "3");
    assertThat(channel.waitForConfirms()).isTrue();
    assertThat(nextDead()).isEqualTo("1");

    channel.basicReject(held, true);
    assertThat(nextDead()).isEqualTo("held");
    assertThat(drain("q")).containsExactly("2", "3");
  }

  @Test
  void countsOnlyBodiesAgainstTheByteLimit() throws Exception {
    limited(Map.of("x-max-length-bytes", 4));

    send("q", properties().type("much longer than the limit"), "12");
    send("q", "34");
    assertThat(depth("q")).isEqualTo(2);
    send("q", "12345");

    assertThat(List.of(nextDead(), nextDead(), nextDead())).containsExactly("12", "34", "12345");
    assertThat(depth("q")).isZero();
  }

  @Test
  void rejectsPublishesButNotRequeues() throws Exception {
    limited(Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
    send("q", "held");
    long held = takeTag("q");

    send("q", "ready", "refused");
    channel.basicReject(held, true);

    assertThat(drain("q")).containsExactly("held", "ready");
    assertThat(drain("dead")).isEmpty();
  }

  @Test
  void deadLettersWhatItRejectsOnRequest() throws Exception {
    limited(Map.of("x-max-length", 1, "x-overflow", "reject-publish-dlx"));
    channel.confirmSelect();

    send("q", "ready", "refused");

    assertThat(channel.waitForConfirms()).isFalse();
    assertThat(nextDead()).isEqualTo("refused");
    assertThat(drain("q")).containsExactly("ready");
  }

  @Test
  void deliversByPriorityThenAge() throws Exception {
    limited(Map.of("x-max-priority", 5));
    send("q", "none");
    for (int priority : new int[] {0, 2, 200, 5, 3}) {
      send("q", properties().priority(priority), "p" + priority);
    }

    restart();

    GetResponse first = take("q");
    assertThat(first.getProps().getPriority()).isEqualTo(200);
    assertThat(drain("q")).containsExactly("p5", "p3", "p2", "none", "p0");
  }

  @Test
  void dropsTheNextMessageDueFromAFullPriorityQueue() throws Exception {
    limited(Map.of("x-max-priority", 5, "x-max-length", 2));

    for (int priority : new int[] {1, 5, 2}) {
      send("q", properties().priority(priority), "p" + priority);
    }

    assertThat(nextDead()).isEqualTo("p5");
  }
}
