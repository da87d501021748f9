package io.warren.broker.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.Envelope;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.settings.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConsumerTest extends ClientFixture {
  @BeforeEach
  void declare() throws Exception {
    queue("q");
  }

  private static String subscribe(Channel on, String tag, boolean noLocal, boolean exclusive)
      throws Exception {
    return on.basicConsume("q", false, tag, noLocal, exclusive, null, new DefaultConsumer(on));
  }

  @Test
  void makesUpTagsAndRefusesOneInUse() throws Exception {
    assertThat(consume("q").tag).startsWith("amq.ctag-");
    connectionRefused(
        530,
        c -> {
          subscribe(c, "t", false, false);
          c.rpc(new AMQP.Basic.Consume.Builder().queue("q").consumerTag("t").build());
        });
  }

  @Test
  void cancellingKeepsDeliveriesAndForgivesUnknownTags() throws Exception {
    Receiver receiver = consume("q");
    send("q", "m");
    long tag = receiver.expect("m");

    channel.basicCancel(receiver.tag);
    assertThat(depth("q")).isZero();
    channel.basicAck(tag, false);
    channel.basicRecover();
    assertThat(depth("q")).isZero();

    assertThat(channel.rpc(new AMQP.Basic.Cancel.Builder().consumerTag("?").build()).getMethod())
        .isInstanceOf(AMQP.Basic.CancelOk.class);
  }

  @Test
  void anExclusiveConsumerExcludesOtherConsumersOnly() throws Exception {
    Receiver first = consume("q");
    refused(403, c -> subscribe(c, "", false, true));
    channel.basicCancel(first.tag);

    subscribe(channel, "", false, true);
    refused(403, c -> subscribe(c, "", false, false));
    assertThat(channel.basicGet("q", true)).isNull();
  }

  @Test
  void ignoresNoLocal() throws Exception {
    subscribe(channel, "", true, false);
    send("q", "own");

    assertThat(depth("q")).isZero();
  }

  @Test
  void freesTheTagWhenTheQueueIsDeleted() throws Exception {
    Receiver receiver = consume("q");

    channel.queueDelete("q");

    eventually().until(() -> receiver.cancellations.equals(List.of(receiver.tag)));
    queue("q");
    assertThat(subscribe(channel, receiver.tag, false, false)).isEqualTo(receiver.tag);
  }

  @Test
  void answersADeleteBeforeCancellingTheChannelsOwnConsumer() throws Exception {
    try (WireClient client = WireClient.open(broker.port())) {
      client.consume("q", false).expect(AMQP.Basic.ConsumeOk.class);

      client.about(Method.QUEUE_DELETE, "q").bit(false).bit(false).bit(false).end();

      client.expect(AMQP.Queue.DeleteOk.class);
      client.expect(AMQP.Basic.Cancel.class);
    }
  }

  @Test
  void servesHigherPrioritiesFirstAndEqualsInTurn() throws Exception {
    Receiver first = consume("q");
    Receiver second = consume("q");
    channel.basicQos(2);
    Receiver favoured = new Receiver(channel, "q", false, Map.of("x-priority", 5));

    send("q", "1", "2", "3", "4", "5", "6");

    favoured.expect("1", "2");
    first.expect("3", "5");
    second.expect("4", "6");
    refused(406, c -> new Receiver(c, "q", false, Map.of("x-priority", "high")));
  }

  @Test
  void servesASingleActiveConsumerUntilItLeaves() throws Exception {
    queue("single", Map.of("x-single-active-consumer", true));
    Receiver first = consume("single");
    Receiver second = new Receiver(channel, "single", false, Map.of("x-priority", 5));
    assertThat(channel.consumerCount("single")).isEqualTo(2);

    send("single", "1", "2");
    first.expect("1", "2");
    channel.basicCancel(first.tag);
    send("single", "3");

    second.expect("3");
  }

  @Test
  void handsAQuorumQueueToAHigherPriorityOnceTheActiveConsumerHasSettled() throws Exception {
    queue("one", Map.of("x-queue-type", "quorum", "x-single-active-consumer", true));
    Receiver first = consume("one");
    send("one", "a");
    long held = first.expect("a");

    Receiver best = new Receiver(channel, "one", false, Map.of("x-priority", 5));
    Receiver better = new Receiver(channel, "one", false, Map.of("x-priority", 3));
    send("one", "b");
    assertThat(depth("one")).isEqualTo(1);
    channel.basicAck(held, false);
    best.expect("b");

    channel.basicCancel(best.tag);
    send("one", "c");
    better.expect("c");
  }

  @Test
  void callsOffAHandOverWhenEitherConsumerLeaves() throws Exception {
    queue("one", Map.of("x-queue-type", "quorum", "x-single-active-consumer", true));
    Receiver first = consume("one");
    send("one", "a");
    first.expect("a");

    Receiver visitor = new Receiver(channel, "one", false, Map.of("x-priority", 1));
    send("one", "b");
    channel.basicCancel(visitor.tag);
    first.expect("b");

    Receiver heir = new Receiver(channel, "one", false, Map.of("x-priority", 1));
    send("one", "c");
    channel.basicCancel(first.tag);
    heir.expect("c");
  }

  @Test
  void keepsAConsumerExclusiveOnAQuorumQueue() throws Exception {
    queue("quorum", Map.of("x-queue-type", "quorum"));

    channel.basicConsume("quorum", false, "", false, true, null, new DefaultConsumer(channel));

    refused(403, c -> c.basicConsume("quorum", new DefaultConsumer(c)));
  }

  @Test
  void numbersAllOfAChannelsDeliveriesFromOne() throws Exception {
    send("q", "1", "2", "3");

    assertThat(channel.basicGet("q", true).getEnvelope().getDeliveryTag()).isEqualTo(1);
    assertThat(takeTag("q")).isEqualTo(2);
    assertThat(consume("q").expect("3")).isEqualTo(3);
  }

  @Test
  void refusesTagsThatAreNotOutstanding() throws Exception {
    send("q", "1", "2", "3", "4", "5", "6");

    refused(406, c -> c.basicAck(1, false));
    refused(406, c -> c.basicAck(0, false));
    refused(406, c -> c.basicReject(c.basicGet("q", true).getEnvelope().getDeliveryTag(), true));
    refused(
        406,
        c -> {
          c.basicGet("q", false);
          c.basicGet("q", false);
          c.basicAck(2, false);
          c.basicAck(2, true);
        });
    refused(
        406,
        c -> {
          c.basicGet("q", false);
          c.basicNack(2, true, false);
        });
    assertThat(drain("q")).containsExactly("2", "4", "5", "6");
  }

  @Test
  void settlesManyAtOnce() throws Exception {
    channel.basicAck(0, true);
    send("q", "1", "2", "3", "4");
    for (int i = 0; i < 4; i++) {
      take("q");
    }

    channel.basicAck(2, true);
    channel.basicNack(0, true, true);

    assertThat(drain("q")).containsExactly("3", "4");
  }

  @Test
  void requeuesIntoTheOriginalPlace() throws Exception {
    send("q", "1", "2", "3", "4");
    long[] tags = {takeTag("q"), takeTag("q"), takeTag("q")};

    channel.basicReject(tags[1], true);
    channel.basicReject(tags[2], true);
    channel.basicNack(tags[0], false, true);

    Receiver receiver = consume("q");
    for (String body : List.of("1", "2", "3", "4")) {
      Delivery delivery = receiver.next();
      assertThat(text(delivery.getBody())).isEqualTo(body);
      assertThat(delivery.getEnvelope().isRedeliver()).isEqualTo(!body.equals("4"));
    }
  }

  @Test
  void requeuesWhenAChannelConnectionOrSocketCloses() throws Exception {
    send("q", "m");
    try (Channel other = connection.createChannel()) {
      assertThat(other.basicGet("q", false).getEnvelope().isRedeliver()).isFalse();
    }
    try (var other = connect()) {
      assertThat(other.createChannel().basicGet("q", false).getEnvelope().isRedeliver()).isTrue();
    }
    try (WireClient other = WireClient.open(broker.port())) {
      other.consume("q", false).expect(AMQP.Basic.ConsumeOk.class);
      other.expect(AMQP.Basic.Deliver.class);
    }

    assertThat(take("q").getEnvelope().isRedeliver()).isTrue();
  }

  @Test
  void doesNotHandAClosingConnectionsMessagesToItsOtherChannels() throws Exception {
    send("q", "m");
    try (var other = connect()) {
      Channel before = other.createChannel();
      other.createChannel().basicGet("q", false);
      new Receiver(before, "q", true, Map.of());
      new Receiver(other.createChannel(), "q", true, Map.of());
    }

    assertThat(drain("q")).containsExactly("m");
  }

  @Test
  void recoversUnderNewTags() throws Exception {
    Receiver receiver = consume("q");
    send("q", "m");
    receiver.expect("m");

    channel.basicRecover();

    Envelope again = receiver.next().getEnvelope();
    assertThat(again.getDeliveryTag()).isEqualTo(2);
    assertThat(again.isRedeliver()).isTrue();
    connectionRefused(540, c -> c.basicRecover(false));
  }

  @Test
  void closesAChannelThatDoesNotAcknowledgeInTime() throws Exception {
    restart(settings -> settings.with(Settings.ACKNOWLEDGEMENT_TIMEOUT, "200ms"));
    send("q", "m");
    Channel slow = connection.createChannel();

    refused(
        406,
        slow,
        c -> {
          new Receiver(c, "q", false, Map.of()).expect("m");
          eventually().until(() -> !c.isOpen());
        });

    assertThat(drain("q")).containsExactly("m");
  }

  @Test
  void answersThroughDirectReplyTo() throws Exception {
    String replyTo = "amq.rabbitmq.reply-to";
    Receiver replies = new Receiver(channel, replyTo, true, Map.of());
    var returns = returns();
    channel.confirmSelect();

    send("q", properties().replyTo(replyTo), "request");
    String address = take("q").getProps().getReplyTo();
    assertThat(address).startsWith(replyTo + ".");
    assertThat(channel.consumerCount(address)).isEqualTo(1);
    assertThat(channel.queueDeclare(replyTo, false, false, false, null).getConsumerCount()).isOne();
    publishMandatory("", address);
    replies.expect(address);

    channel.basicCancel(replies.tag);
    publishMandatory("", address);
    assertThat(channel.waitForConfirms()).isTrue();
    assertThat(returns).isEmpty();
    assertThat(queueExists(address)).isFalse();
  }

  @Test
  void refusesMisuseOfDirectReplyTo() throws Exception {
    String replyTo = "amq.rabbitmq.reply-to";

    refused(406, c -> new Receiver(c, replyTo, false, Map.of()));
    refused(404, c -> c.basicGet(replyTo, true));
    refused(406, c -> c.basicPublish("", "q", properties().replyTo(replyTo).build(), null));
    new Receiver(channel, replyTo, true, Map.of());
    refused(406, channel, c -> new Receiver(c, replyTo, true, Map.of()));
  }
}
