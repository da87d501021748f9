package io.warren.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.warren.broker.amqp.WireClient;
import io.warren.broker.settings.Settings;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerTest {
  @TempDir Path directory;

  private Settings settings() {
    return Settings.defaults().withFreePorts().with(Settings.DATA_DIR, directory);
  }

  private static List<Thread> brokerThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().matches("warren-.*|globalEventExecutor.*"))
        .toList();
  }

  @Test
  void embedsInATestAndLeavesNothingBehind() throws Exception {
    List<Thread> before = brokerThreads();
    Broker broker = Broker.startTemporary();
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(broker.uri());
    try (Connection connection = factory.newConnection()) {
      connection.createChannel().queueDeclare("q", true, false, false, null);
    }

    broker.close();
    broker.close();

    assertThat(broker.uri()).hasHost("127.0.0.1").hasPort(broker.port());
    assertThat(broker.settings().get(Settings.DATA_DIR)).doesNotExist();
    assertThat(brokerThreads()).isSubsetOf(before);
  }

  @Test
  void closesEvenForAnInterruptedCallerAndTellsItsClients() throws Exception {
    List<Thread> before = brokerThreads();
    Broker broker = Broker.start(settings());
    try (WireClient client = WireClient.open(broker.port())) {
      client.selectConfirms().declare("q", false, true).publish("q", new byte[1]);
      client.expect(AMQP.Basic.Ack.class);

      Thread.currentThread().interrupt();
      broker.close();

      assertThat(Thread.interrupted()).isTrue();
      assertThat(client.expectClose(320).getReplyText()).contains("shutting down");
      assertThat(client.rest()).isEmpty();
    }
    assertThat(brokerThreads()).isSubsetOf(before);
    try (Broker again = Broker.start(settings().with(Settings.PORT, broker.port()));
        WireClient client = WireClient.open(again.port())) {
      client.get("q").expect(AMQP.Basic.GetOk.class);
    }
  }

  @Test
  void refusesToWaitForItsOwnThread() {
    try (Broker broker = Broker.start(settings())) {
      assertThatThrownBy(
              CompletableFuture.runAsync(broker::close, broker.gateway().executor())::join)
          .hasCauseInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void namesATakenPortAndLetsGoOfTheDirectory() throws Exception {
    List<Thread> before = brokerThreads();
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> Broker.start(settings().with(Settings.PORT, taken.getLocalPort())))
          .isInstanceOf(StartupException.class)
          .hasMessageContaining("127.0.0.1:" + taken.getLocalPort())
          .hasMessageContaining("in use");
    }

    assertThat(brokerThreads()).isSubsetOf(before);
    Broker.start(settings()).close();
  }

  @Test
  void namesALockedDirectoryAndLeavesItsOwnerAlone() throws Exception {
    try (Broker owner = Broker.start(settings())) {
      assertThatThrownBy(() -> Broker.start(settings()))
          .isInstanceOf(StartupException.class)
          .hasMessageContainingAll(directory.toString(), "locked", "data-dir");

      try (WireClient client = WireClient.open(owner.port())) {
        client.declare("q", false, false).expect(AMQP.Queue.DeclareOk.class);
      }
    }
  }

  @Test
  void namesADataDirectoryThatIsAFile() throws Exception {
    Path file = Files.createFile(directory.resolve("file"));

    assertThatThrownBy(() -> Broker.start(settings().with(Settings.DATA_DIR, file)))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("not a directory");
  }

  @Test
  void blocksPublishersBelowTheDiskFreeLimit() throws Exception {
    try (Broker broker = Broker.start(settings().with(Settings.DISK_FREE_LIMIT, "1000TiB"));
        WireClient client = WireClient.open(broker.port())) {
      client.publish("q", new byte[1]);

      assertThat(client.expect(AMQP.Connection.Blocked.class).getReason()).contains("disk");
    }
  }
}
