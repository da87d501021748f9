package io.warren.broker.management;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.MessageProperties;
import io.warren.broker.Broker;
import io.warren.broker.StartupException;
import io.warren.broker.engine.queue.Place;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a start sets up, and what outlives a restart or a restore. */
class RestartTest {
  @TempDir Path folder;

  private Settings in(String directory) {
    return Settings.defaults().withFreePorts().with(Settings.DATA_DIR, folder.resolve(directory));
  }

  @Test
  void whatOperatorsDefinedOutlivesARestartAndGuestStaysDeleted() {
    JsonNode before;
    try (Broker broker = Broker.start(in("data"))) {
      Api admin = Api.guest(broker).addUser("admin", "administrator");
      admin.grant("admin", "%2F", ".*", ".*", "^q");
      admin.ok("PUT /api/vhosts/v", "{'description':'d','tags':'a','default_queue_type':'quorum'}");
      admin.ok("PUT /api/policies/%2F/p", "{'pattern':'q','definition':{'retry-multiplier':1.5}}");
      admin.declare("q", "{}");
      admin.ok("PUT /api/queues/%2F/q/pause", "");
      admin.ok("DELETE /api/users/guest", "");
      before = admin.get("/api/definitions");
    }
    try (Broker broker = Broker.start(in("data"))) {
      Api admin = new Api(broker, "admin", "admin");

      assertThat(admin.get("/api/definitions")).isEqualTo(before);
      assertThat(admin.get("/api/queues/%2F/q").get("paused").asBoolean()).isTrue();
    }
  }

  @Test
  void aPolicyIsInForceBeforeTheFirstMessageExpires() {
    long published;
    try (Broker broker = Broker.start(in("data"))) {
      Api api = Api.guest(broker);
      api.ok(
          "PUT /api/policies/%2F/p",
          "{'pattern':'^q','definition':{'dead-letter-exchange':'amq.fanout'}}");
      api.declare("q", "{'x-message-ttl':500}");
      api.declare("dead", "{}");
      api.ok("POST /api/bindings/%2F/e/amq.fanout/q/dead", "");
      api.publish("q", "expires while the broker is down");
      published = System.currentTimeMillis();
    }
    await().until(() -> System.currentTimeMillis() > published + 500);
    try (Broker broker = Broker.start(in("data"))) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Api.guest(broker).browse("dead").size() == 1);
    }
  }

  @Test
  void theDefaultUserIsCreatedOnceAndLetIntoNewVirtualHosts() {
    Settings named = in("data").with(Settings.DEFAULT_USER, "admin");
    assertThatThrownBy(() -> Broker.start(named))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("needs a default-password");

    Broker.start(named.with(Settings.DEFAULT_PASSWORD, "first")).close();

    try (Broker broker =
        Broker.start(
            named
                .with(Settings.DEFAULT_PASSWORD, "second")
                .with(Settings.VIRTUAL_HOSTS, "/,new"))) {
      JsonNode permissions = new Api(broker, "admin", "first").get("/api/permissions");
      assertThat(permissions.findValuesAsText("vhost")).containsExactly("/", "new");
      assertThat(permissions.findValuesAsText("user")).containsOnly("admin");
    }
  }

  @Test
  void aTakenHttpPortFailsTheStartUnlessHttpIsOff() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Settings settings = in("data").with(Settings.HTTP_PORT, taken.getLocalPort());

      assertThatThrownBy(() -> Broker.start(settings)).hasMessageContaining("http-port");
      Broker.start(settings.with(Settings.HTTP_ENABLED, false)).close();
    }
  }

  /** Each transaction puts its number into two queues, so a torn backup would show. */
  @Test
  void aBackupUnderLoadRestoresOneMoment() throws Exception {
    AtomicInteger committed = new AtomicInteger();
    AtomicBoolean done = new AtomicBoolean();
    int[] committedBefore = new int[3];
    try (Broker broker = Broker.start(in("data").with(Settings.MEMORY_BUDGET, "8MiB"));
        Connection connection = Api.guest(broker).amqp().newConnection()) {
      Api api = Api.guest(broker);
      api.addUser("kept", "management");
      List.of("left", "right").forEach(queue -> api.declare(queue, "{}"));
      Channel channel = connection.createChannel();
      var load =
          CompletableFuture.runAsync(
              () -> commitUntil(done, channel, committed), task -> new Thread(task).start());
      for (int i = 0; i < committedBefore.length; i++) {
        int wanted = 400 * (i + 1);
        await().atMost(Duration.ofMinutes(2)).until(() -> committed.get() >= wanted);
        committedBefore[i] = committed.get();
        assertThat(backUp(api, folder.resolve("backup" + i)).json().get("bytes").asLong())
            .isPositive();
      }
      done.set(true);
      load.join();
    }
    for (int i = 0; i < committedBefore.length; i++) {
      try (Broker restored = Broker.start(in("backup" + i))) {
        List<Integer> left = numbers(restored, "left");

        assertThat(left).hasSizeGreaterThanOrEqualTo(committedBefore[i]);
        assertThat(left).isEqualTo(IntStream.range(0, left.size()).boxed().toList());
        assertThat(numbers(restored, "right")).isEqualTo(left);
        new Api(restored, "kept", "kept").get("/api/whoami");
      }
    }
  }

  private static void commitUntil(AtomicBoolean done, Channel channel, AtomicInteger committed) {
    try {
      channel.txSelect();
      while (!done.get() && committed.get() < 9000) {
        byte[] body = ByteBuffer.allocate(1500).putInt(committed.get()).array();
        channel.basicPublish("", "left", MessageProperties.PERSISTENT_BASIC, body);
        channel.basicPublish("", "right", MessageProperties.PERSISTENT_BASIC, body);
        channel.txCommit();
        committed.incrementAndGet();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Integer> numbers(Broker broker, String queue) {
    return broker
        .management()
        .messages(Management.OPERATOR, "/")
        .browse(queue, Place.FIRST, 0, 10_000)
        .stream()
        .map(each -> ByteBuffer.wrap(each.browsed().message().body()).getInt())
        .toList();
  }

  private static Api.Answer backUp(Api api, Path directory) {
    return api.send(
        "POST /api/backup", "{'directory':'" + directory.toString().replace('\\', '/') + "'}");
  }

  @Test
  void aBackupOverwritesNothing() throws IOException {
    Path precious =
        Files.writeString(Files.createDirectory(folder.resolve("used")).resolve("file"), "x");
    try (Broker broker = Broker.start(in("data"))) {
      Api api = Api.guest(broker);

      assertThat(backUp(api, precious.getParent()).refused(400)).contains("new or empty");
      assertThat(backUp(api, precious).refused(400)).contains("not a directory");
      assertThat(backUp(api, Path.of("relative")).refused(400)).contains("absolute");
      assertThat(backUp(api, folder.resolve("data/inner")).refused(400)).contains("inside");
    }
    assertThat(precious).hasContent("x");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aDirectoryThatOthersCouldReadBecomesPrivateUnlessItIsShared() throws IOException {
    Path data = folder.resolve("data");
    try (Broker broker = Broker.start(in("data"))) {
      Api.guest(broker).declare("q", "{}");
      Api.guest(broker).publish("q", "secret");
    }
    assertThat(openToOthersAfterAStart(data)).isEmpty();

    Path notes = Files.createFile(data.resolve("log-notes"));
    assertThat(openToOthersAfterAStart(data)).containsExactlyInAnyOrder(data, notes);
  }

  private List<Path> openToOthersAfterAStart(Path data) throws IOException {
    List<Path> open = new ArrayList<>();
    for (Path path : tree(data)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    Broker.start(in("data")).close();
    for (Path path : tree(data)) {
      if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(path)).endsWith("------")) {
        open.add(path);
      }
    }
    return open;
  }

  private static List<Path> tree(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths.toList();
    }
  }
}
