package io.warren.broker.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Parking, delivery limits, retry delays, delayed messages, hashing and duplicate detection. */
class BeyondRabbitMqTest extends ClientFixture {
  private static final String PARKED = "warren.parked";

  private GetResponse parked() throws Exception {
    eventually().until(() -> queueExists(PARKED));
    return take(PARKED);
  }

  private void declareDelaying() throws Exception {
    channel.exchangeDeclare(
        "later", "x-delayed-message", true, false, Map.of("x-delayed-type", "topic"));
  }

  private void delay(int millis, String body) throws Exception {
    publish("later", "a.b", properties().headers(Map.of("x-delay", millis)), body);
  }

  @Test
  void parksDurablyWhatHasNoDeadLetterExchangeToGoTo() throws Exception {
    queue("q", Map.of("x-dead-letter-exchange", "missing"));
    send("q", properties().deliveryMode(1), "m");
    channel.basicReject(takeTag("q"), false);

    restart();

    GetResponse parked = parked();
    assertThat(text(parked.getBody())).isEqualTo("m");
    assertThat(header(parked, "x-parked-reason")).contains("'missing' does not exist");
    assertThat(header(parked, "x-first-death-queue")).isEqualTo("q");
    assertThat(drain("q")).isEmpty();
  }

  @Test
  void parksWhatTheDeadLetterQueueRefuses() throws Exception {
    queue("dead", Map.of("x-max-length", 0, "x-overflow", "reject-publish"));
    queue("q", Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead"));

    send("q", properties().expiration("0"), "m");

    assertThat(header(parked(), "x-parked-reason")).contains("'dead' is full");
  }

  @Test
  void countsDeliveriesOnAnyQueueAndParksAtTheLimit() throws Exception {
    for (String type : List.of("classic", "quorum")) {
      queue(type, Map.of("x-queue-type", type, "x-delivery-limit", 2));
      send(type, "m");
      channel.basicReject(takeTag(type), true);
      assertThat(header(take(type), "x-delivery-count")).isEqualTo("1");

      restart();
      GetResponse last = take(type);
      assertThat(header(last, "x-delivery-count")).isEqualTo("2");
      channel.basicNack(last.getEnvelope().getDeliveryTag(), false, true);

      GetResponse parked = parked();
      channel.basicAck(parked.getEnvelope().getDeliveryTag(), false);
      assertThat(header(parked, "x-first-death-reason")).isEqualTo("delivery_limit");
      assertThat(header(parked, "x-first-death-queue")).isEqualTo(type);
    }
  }

  @Test
  void letsOthersPassAMessageThatWaitsForItsRetry() throws Exception {
    queue("q", Map.of("x-retry-delay", 3_600_000));
    send("q", "failing", "healthy");

    channel.basicReject(takeTag("q"), true);

    assertThat(drain("q")).containsExactly("healthy");
    restart();
    assertThat(drain("q")).isEmpty();
  }

  @Test
  void backsOffBetweenRetries() throws Exception {
    queue("q", Map.of("x-retry-delay", 50, "x-retry-multiplier", 3));
    Receiver receiver = consume("q");
    send("q", "m");
    long tag = receiver.expect("m");

    for (long least : new long[] {50, 150, 450}) {
      long rejectedAt = System.currentTimeMillis();
      channel.basicReject(tag, true);
      tag = receiver.expect("m");
      assertThat(System.currentTimeMillis() - rejectedAt).isGreaterThanOrEqualTo(least);
    }
  }

  @Test
  void routesDelayedMessagesWhenTheyAreDue() throws Exception {
    declareDelaying();
    boundQueue("q", "later", "a.*");
    Receiver receiver = consume("q");
    long sentAt = System.currentTimeMillis();

    delay(3_600_000, "in an hour");
    publish("later", "a.b", "at once");
    delay(200, "soon");

    receiver.expect("at once", "soon");
    assertThat(System.currentTimeMillis() - sentAt).isGreaterThanOrEqualTo(200);
    assertThat(depth("q")).isZero();
    refused(406, c -> c.exchangeDeclare("untyped", "x-delayed-message"));
  }

  @Test
  void delaysDurablyAndOnlyWhatIsCommitted() throws Exception {
    declareDelaying();
    boundQueue("q", "later", "#");
    channel.txSelect();
    delay(1, "rolled back");
    channel.txRollback();
    delay(1000, "committed");
    channel.txCommit();
    delay(1, "never committed");

    restart();

    assertThat(text(take("q").getBody())).isEqualTo("committed");
    assertThat(depth("q")).isZero();
  }

  @Test
  void parksADelayedMessageThatMatchesNothing() throws Exception {
    declareDelaying();

    delay(1, "m");

    assertThat(header(parked(), "x-parked-reason")).contains("matched no queue");
  }

  private Map<String, String> spread(String... queues) throws Exception {
    for (int key = 0; key < 400; key++) {
      publish("hash", "key" + key, "key" + key);
    }
    Map<String, String> owners = new HashMap<>();
    for (String queue : queues) {
      drain(queue).forEach(key -> assertThat(owners.put(key, queue)).isNull());
    }
    assertThat(owners).hasSize(400);
    return owners;
  }

  @Test
  void hashesByWeightAndMovesOnlyTheKeysThatMust() throws Exception {
    channel.exchangeDeclare("hash", "x-consistent-hash", true);
    boundQueue("light", "hash", "1");
    boundQueue("heavy", "hash", "3");
    Map<String, String> before = spread("light", "heavy");
    assertThat(before.values()).filteredOn("light"::equals).hasSizeBetween(65, 135);

    restart();
    boundQueue("new", "hash", "1");

    spread("light", "heavy", "new")
        .forEach((key, owner) -> assertThat(owner).isIn("new", before.get(key)));
    refused(406, c -> c.queueBind("new", "hash", "not a weight"));
  }

  @Test
  void dropsDuplicatesWithinAWindowThatOutlivesARestart() throws Exception {
    queue("q", Map.of("x-deduplication-window", 2));
    queue("plain");
    channel.confirmSelect();
    for (String id : List.of("a", "b", "a")) {
      send("q", properties().messageId(id), id);
      send("plain", properties().messageId(id), id);
    }
    send("q", "no id", "no id");
    assertThat(channel.waitForConfirms()).isTrue();
    assertThat(drain("q")).containsExactly("a", "b", "no id", "no id");
    assertThat(drain("plain")).containsExactly("a", "b", "a");

    restart();
    for (String id : List.of("b", "c", "d", "a")) {
      send("q", properties().messageId(id), id);
    }

    assertThat(drain("q")).containsExactly("c", "d", "a");
  }
}
