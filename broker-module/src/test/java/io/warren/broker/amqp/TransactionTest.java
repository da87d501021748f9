package io.warren.broker.amqp;

import static io.warren.broker.amqp.codec.Method.BASIC_PUBLISH;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import io.warren.broker.message.MessageProperties;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransactionTest extends ClientFixture {
  private static final Map<String, Object> ROOM_FOR_ONE =
      Map.of("x-max-length", 1, "x-overflow", "reject-publish");

  @BeforeEach
  void declare() throws Exception {
    queue("q");
  }

  @Test
  void keepsTransactionsAndConfirmsApart() throws Exception {
    refused(406, Channel::txCommit);
    refused(406, Channel::txRollback);
    channel.txSelect();
    channel.txSelect();
    refused(406, channel, Channel::confirmSelect);

    Channel confirming = connection.createChannel();
    confirming.confirmSelect();
    confirming.rpc(new AMQP.Confirm.Select.Builder().build());
    refused(406, confirming, Channel::txSelect);
  }

  @Test
  void routesAtPublishAndEnqueuesAtCommit() throws Exception {
    channel.queueBind("q", "amq.direct", "k");
    channel.txSelect();
    publish("amq.direct", "k", "m");
    channel.queueUnbind("q", "amq.direct", "k");
    boundQueue("late", "amq.direct", "k");
    assertThat(depth("q")).isZero();

    channel.txCommit();

    assertThat(drain("q")).containsExactly("m");
    assertThat(drain("late")).isEmpty();
  }

  @Test
  void returnsAtCommitButRefusesAtOnce() throws Exception {
    List<Return> returns = returns();
    channel.txSelect();
    publishMandatory("", "rolled back");
    channel.txRollback();
    publishMandatory("", "committed");
    roundTrip(channel);
    assertThat(returns).isEmpty();

    channel.txCommit();

    assertThat(returns).map(Return::getRoutingKey).containsExactly("committed");
    refused(404, channel, c -> publish("missing", "", "m"));
    refused(
        406,
        c -> {
          c.txSelect();
          c.basicAck(9, false);
        });
  }

  @Test
  void rollsBackToUnacknowledged() throws Exception {
    send("q", "1", "2");
    channel.txSelect();
    long first = takeTag("q");
    long second = takeTag("q");
    channel.basicAck(first, false);
    channel.basicReject(second, true);
    send("q", "never");
    assertThat(depth("q")).isZero();

    channel.txRollback();
    assertThat(depth("q")).isZero();
    channel.basicReject(first, true);
    channel.basicAck(second, false);
    channel.txCommit();

    assertThat(drain("q")).containsExactly("1");
  }

  @Test
  void rollsBackWhenTheChannelCloses() throws Exception {
    send("q", "automatic", "acked", "held");
    roundTrip(channel);
    try (Channel other = connection.createChannel()) {
      other.txSelect();
      other.basicGet("q", true);
      other.basicAck(other.basicGet("q", false).getEnvelope().getDeliveryTag(), false);
      other.basicGet("q", false);
      other.basicPublish("", "q", null, null);

      other.basicRecover();
      assertThat(drain("q")).containsExactly("held");
    }

    assertThat(drain("q")).containsExactly("acked");
  }

  @Test
  void commitsAllOrNothingWhenAQueueIsFull() throws Exception {
    queue("small", ROOM_FOR_ONE);
    send("q", "input");
    channel.txSelect();
    channel.basicAck(takeTag("q"), false);
    send("q", "output");
    send("small", "fits", "does not");

    refused(406, channel, Channel::txCommit);

    channel = connection.createChannel();
    assertThat(drain("q")).containsExactly("input");
    assertThat(drain("small")).isEmpty();
  }

  @Test
  void confirmsFromOneAndReturnsFirst() throws Exception {
    try (WireClient client = WireClient.open(broker.port())) {
      client.publish("q", new byte[0]).selectConfirms();
      client
          .about(BASIC_PUBLISH, "")
          .shortString("nowhere")
          .bit(true)
          .end(MessageProperties.NONE, new byte[0]);

      client.expect(AMQP.Basic.Return.class);
      AMQP.Basic.Ack ack = client.expect(AMQP.Basic.Ack.class);
      assertThat(ack.getDeliveryTag()).isEqualTo(1);
      assertThat(ack.getMultiple()).isFalse();
    }
  }

  @Test
  void confirmsRunsOfAcksAndNacksInOrder() throws Exception {
    queue("small", ROOM_FOR_ONE);
    try (WireClient client = WireClient.open(broker.port()).selectConfirms()) {
      for (String queue : List.of("q", "small", "small", "small", "q")) {
        client.publish(queue, new byte[0]);
      }

      assertThat(client.next().getMethod())
          .isEqualTo(new AMQP.Basic.Ack.Builder().deliveryTag(2).multiple().build());
      assertThat(client.next().getMethod())
          .isEqualTo(
              new AMQP.Basic.Nack.Builder().deliveryTag(4).multiple().requeue(false).build());
      assertThat(client.next().getMethod())
          .isEqualTo(new AMQP.Basic.Ack.Builder().deliveryTag(5).build());
    }
  }

  @Test
  void nacksWhenOneOfSeveralQueuesRefuses() throws Exception {
    queue("small", ROOM_FOR_ONE);
    send("small", "full");
    channel.queueBind("small", "amq.fanout", "");
    channel.queueBind("q", "amq.fanout", "");
    List<Return> returns = returns();
    channel.confirmSelect();

    publishMandatory("amq.fanout", "m");

    assertThat(channel.waitForConfirms()).isFalse();
    assertThat(returns).isEmpty();
    assertThat(drain("q")).containsExactly("m");
  }

  @Test
  void confirmsMessagesThatAreGoneAlready() throws Exception {
    queue("brief", Map.of("x-message-ttl", 0));
    channel.confirmSelect();

    send("brief", "expired");
    send("q", "purged");
    channel.queuePurge("q");
    send("q", "deleted");
    channel.queueDelete("q");

    assertThat(channel.waitForConfirms()).isTrue();
  }
}
