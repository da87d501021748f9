package io.warren.broker.store;

import static com.rabbitmq.client.MessageProperties.PERSISTENT_BASIC;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.warren.broker.Broker;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.Gateway;
import io.warren.broker.session.Transaction;
import io.warren.broker.settings.Settings;
import io.warren.broker.store.simulation.Sessions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs where the user may mount a tmpfs. {@link DiskSpaceTest} covers the same everywhere. */
@EnabledOnOs(OS.LINUX)
@Timeout(300)
class FullFileSystemTest {
  private static final BranchId BRANCH = new BranchId(1, "aa", "bb");
  private static final int SIZE = 50_000;

  @TempDir Path mountPoint;
  private boolean mounted;

  @BeforeEach
  void mount() throws InterruptedException {
    mounted = succeeds("mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", mountPoint.toString());
    assumeTrue(mounted, "this user may not mount a tmpfs");
  }

  @AfterEach
  void unmount() throws InterruptedException {
    assertThat(!mounted || succeeds("umount", "-l", mountPoint.toString())).isTrue();
  }

  @Test
  void blocksPublishersRestartsAndResumesByItself() throws Exception {
    int confirmed;
    try (Broker broker = start()) {
      Connection publisher = connect(broker);
      publisher.createChannel().queueDeclare("q", true, false, false, null);
      publisher.createChannel().queueDeclare("prepared", true, false, false, null);
      durably(
          broker,
          engine -> {
            Transaction transaction = engine.begin();
            Sessions.open(engine).publish(Rig.message("prepared", 0, SIZE), transaction);
            transaction.prepare(BRANCH, "");
          });
      confirmed = publishUntilBlocked(publisher);
      assertThat(confirmed).isGreaterThanOrEqualTo(600);

      durably(broker, engine -> engine.branches().commit(BRANCH));
      publisher.abort(0);
    }

    takeEveryFreeByte();
    try (Broker broker = start();
        Connection connection = connect(broker)) {
      takeEveryFreeByte();
      Channel channel = connection.createChannel();
      assertThat(channel.messageCount("prepared")).isEqualTo(1);
      long kept = channel.messageCount("q");
      assertThat(kept).isGreaterThanOrEqualTo(confirmed);
      channel.txSelect();
      for (int number = 0; number < kept; number++) {
        var got = channel.basicGet("q", false);
        assertThat(ByteBuffer.wrap(got.getBody()).getInt()).isEqualTo(number);
        channel.basicAck(got.getEnvelope().getDeliveryTag(), false);
        channel.txCommit();
      }

      Channel publisher = connection.createChannel();
      publisher.confirmSelect();
      for (int number = 0; number < 50; number++) {
        publisher.basicPublish("", "q", PERSISTENT_BASIC, new byte[SIZE]);
      }
      publisher.waitForConfirmsOrDie();
    }
  }

  /** Another program fills the disk on the way. Returns how many messages were confirmed. */
  private int publishUntilBlocked(Connection connection) throws Exception {
    BlockingQueue<String> events = new LinkedBlockingQueue<>();
    connection.addBlockedListener(reason -> events.add("blocked"), () -> {});
    Channel channel = connection.createChannel();
    channel.confirmSelect();
    channel.addConfirmListener((tag, many) -> events.add("ack"), (tag, many) -> events.add("nack"));
    for (int number = 0; ; number++) {
      if (number == 600) {
        takeEveryFreeByte();
      }
      channel.basicPublish("", "q", PERSISTENT_BASIC, Rig.message("q", number, SIZE).body());
      String event = events.take();
      if (!event.equals("ack")) {
        assertThat(event).isEqualTo("blocked");
        return number;
      }
    }
  }

  private void takeEveryFreeByte() throws IOException {
    try (OutputStream out = Files.newOutputStream(mountPoint.resolve("other"), CREATE, APPEND)) {
      assertThatIOException()
          .isThrownBy(
              () -> {
                for (int i = 0; i < 1_000; i++) {
                  out.write(new byte[1 << 20]);
                }
              });
    }
  }

  private Broker start() {
    return Broker.start(
        Settings.defaults()
            .withFreePorts()
            .with(Settings.DATA_DIR, mountPoint.resolve("data"))
            .with(Settings.DISK_FREE_LIMIT, 0L)
            .with(Settings.MEMORY_BUDGET, 32L << 20));
  }

  private static void durably(Broker broker, Consumer<Gateway> work) throws Exception {
    Gateway engine = broker.gateway();
    CompletableFuture<Void> durable = new CompletableFuture<>();
    CompletableFuture.runAsync(
            () -> {
              work.accept(engine);
              engine.whenDurable(() -> durable.complete(null));
            },
            engine.executor())
        .get();
    durable.get();
  }

  private static Connection connect(Broker broker) throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(broker.uri());
    factory.setAutomaticRecoveryEnabled(false);
    return factory.newConnection();
  }

  private static boolean succeeds(String... command) throws InterruptedException {
    try {
      ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
      return builder.redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor() == 0;
    } catch (IOException e) {
      return false;
    }
  }
}
