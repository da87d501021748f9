package io.warren.broker.store;

import static com.rabbitmq.client.MessageProperties.PERSISTENT_BASIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.warren.broker.Broker;
import io.warren.broker.settings.Settings;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BacklogOnDiskTest {
  private static final int MESSAGES = 30_000;

  @TempDir Path directory;

  @Test
  void backlogLargerThanMemoryKeepsItsPersistentMessagesInOrderAcrossRestart() throws Exception {
    try (Broker broker = start();
        Connection connection = connect(broker)) {
      Channel channel = connection.createChannel();
      channel.queueDeclare("q", true, false, false, null);
      channel.confirmSelect();
      for (int i = 0; i < MESSAGES; i++) {
        byte[] body = ByteBuffer.allocate(1000).putInt(i).array();
        channel.basicPublish("", "q", i % 3 == 2 ? null : PERSISTENT_BASIC, body);
      }
      channel.waitForConfirmsOrDie(60_000);
      channel.basicGet("q", false);
      channel.basicGet("q", true);
    }

    try (Broker broker = start();
        Connection connection = connect(broker)) {
      Channel channel = connection.createChannel();
      assertThat(channel.messageCount("q")).isEqualTo(MESSAGES / 3 * 2 - 1);
      BlockingQueue<Integer> received = new LinkedBlockingQueue<>();
      channel.basicConsume(
          "q", true, (tag, it) -> received.add(ByteBuffer.wrap(it.getBody()).getInt()), tag -> {});
      for (int i = 0; i < MESSAGES; i++) {
        if (i % 3 != 2 && i != 1) {
          assertThat(received.poll(60, TimeUnit.SECONDS)).isEqualTo(i);
        }
      }
      assertThat(channel.messageCount("q")).isZero();
    }
  }

  private Broker start() {
    return Broker.start(
        Settings.defaults()
            .withFreePorts()
            .with(Settings.DATA_DIR, directory)
            .with(Settings.MEMORY_BUDGET, 32L << 20));
  }

  private static Connection connect(Broker broker) throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(broker.uri());
    return factory.newConnection();
  }
}
