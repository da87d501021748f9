package io.warren.broker.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PrefetchTest extends ClientFixture {
  private static final int MESSAGES = 10;

  @BeforeEach
  void fill() throws Exception {
    for (String name : new String[] {"q", "r"}) {
      queue(name);
      for (int i = 0; i < MESSAGES; i++) {
        send(name, "m");
      }
    }
  }

  /** Waits for the queue to have given out this many, and checks that it stops there. */
  private void assertTaken(String queue, int count) throws Exception {
    eventually().until(() -> depth(queue) <= MESSAGES - count);
    assertThat(MESSAGES - depth(queue)).isEqualTo(count);
  }

  @Test
  void refusesALimitInBytes() throws Exception {
    connectionRefused(540, c -> c.basicQos(1024, 0, false));
  }

  @Test
  void limitsEachConsumerByTheValueAtItsStart() throws Exception {
    channel.basicQos(2);
    consume("q");
    consume("q");
    assertTaken("q", 4);

    channel.basicQos(0);
    consume("r");

    assertTaken("r", MESSAGES);
    assertTaken("q", 4);
  }

  @Test
  void sharesAChannelLimitThatAppliesAtOnce() throws Exception {
    channel.basicQos(2, true);
    consume("q");
    assertTaken("q", 2);
    consume("r");
    assertTaken("r", 0);

    channel.basicQos(3, true);
    eventually().until(() -> depth("q") + depth("r") == 2 * MESSAGES - 3);

    new Receiver(connection.createChannel(), "r", false, Map.of());
    assertTaken("r", MESSAGES);
  }

  @Test
  void liftsTheChannelLimitWhenAConsumerLimitIsSet() throws Exception {
    channel.basicQos(2, true);
    consume("q");
    assertTaken("q", 2);

    channel.basicQos(3);
    consume("r");

    assertTaken("q", MESSAGES);
    assertTaken("r", 3);
  }

  @Test
  void givesEveryConsumerItsTurnUnderAChannelLimit() throws Exception {
    channel.basicQos(1, true);
    List<Receiver> receivers = List.of(consume("q"), consume("q"), consume("r"));

    for (int round = 0; round < 3; round++) {
      for (Receiver receiver : receivers) {
        channel.basicAck(receiver.expect("m"), false);
      }
    }

    assertTaken("r", 3);
  }

  @Test
  void countsWhatIsOutstandingWhenTheChannelLimitIsSet() throws Exception {
    channel.basicQos(3);
    consume("q");
    assertTaken("q", 3);

    channel.basicQos(4, true);
    consume("r");

    assertTaken("r", 1);
  }

  @Test
  void exemptsGetsAndAutomaticAcksFromTheConsumerLimit() throws Exception {
    channel.basicQos(1);
    take("q");
    consume("q");
    assertTaken("q", 2);
    take("q");

    new Receiver(channel, "r", true, Map.of());

    assertTaken("r", MESSAGES);
  }

  @Test
  void holdsAutomaticAcksWhileOthersFillTheChannelLimit() throws Exception {
    channel.basicQos(1, true);
    Receiver manual = consume("q");
    long tag = manual.expect("m");
    new Receiver(channel, "r", true, Map.of());
    assertTaken("r", 0);

    channel.basicCancel(manual.tag);
    channel.basicAck(tag, false);

    assertTaken("r", MESSAGES);
  }

  @Test
  void freesRoomWithEveryKindOfSettlement() throws Exception {
    channel.basicQos(1);
    Receiver receiver = consume("q");

    channel.basicAck(receiver.expect("m"), false);
    channel.basicNack(receiver.expect("m"), false, false);
    channel.basicReject(receiver.expect("m"), false);
    receiver.expect("m");
    channel.basicRecover();

    assertThat(receiver.expect("m")).isEqualTo(5);
    assertTaken("q", 4);
  }

  @Test
  void freesRoomOnlyAtCommit() throws Exception {
    channel.txSelect();
    channel.basicQos(1);
    channel.basicAck(consume("q").expect("m"), false);
    assertTaken("q", 1);

    channel.txCommit();

    assertTaken("q", 2);
  }
}
