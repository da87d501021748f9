package io.warren.tests;

import static com.rabbitmq.client.MessageProperties.PERSISTENT_TEXT_PLAIN;
import static io.warren.tests.fixture.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import io.warren.harness.AppServer;
import io.warren.harness.ServerKind;
import io.warren.harness.WildFly;
import io.warren.tests.apps.Forwarder;
import io.warren.tests.apps.Rows;
import io.warren.tests.apps.Signer;
import io.warren.tests.fixture.Archives;
import io.warren.tests.fixture.CrashPoint;
import io.warren.tests.fixture.Database;
import io.warren.tests.fixture.Servers;
import io.warren.tests.fixture.StandaloneBroker;
import io.warren.tests.fixture.StockClient;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Applications that were written for the embedded broker, with {@code remote-addresses} set. */
class RemoteBrokerIT {
  private static final int BACKLOG = 400;

  /** In the examples and the test application together. */
  private static final int BEANS = 9;

  private static List<String> ids(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + " " + i).toList();
  }

  private static AppServer connectedTo(int port, AppServer server) {
    return server.property("warren.remote-addresses", "amqp://127.0.0.1:" + port);
  }

  /** A server with a database and the applications, and what holds for every kind of broker. */
  @TestInstance(PER_CLASS)
  @TestMethodOrder(OrderAnnotation.class)
  abstract static class OnAnyBroker {
    Database database;
    AppServer server;

    abstract int port();

    void install(String name) throws Exception {
      database = Database.start();
      server = connectedTo(port(), ServerKind.selected().create(name));
      Servers.startWithRecovery(server);
      database.addTo(server);
      server.stop();
      server.start();
      server.deploy(Archives.examples());
      Archives.deploy(server, Archives.war("rows", Rows.class, Forwarder.class, Signer.class));
    }

    /** Declares the queues that no bean does, and waits for those of the beans. */
    void awaitQueues() throws Exception {
      try (var client = new StockClient(port())) {
        for (String queue : List.of(Rows.OUT, Signer.OUT)) {
          client
              .channel()
              .queueDeclare(queue, true, false, false, Map.of("x-queue-type", "quorum"));
        }
      }
      awaitConsumers(Rows.FORWARD, 1);
    }

    void awaitConsumers(String queue, int count) {
      eventually(
          () -> {
            try (var client = new StockClient(port())) {
              assertThat(client.channel().consumerCount(queue)).isEqualTo(count);
            } catch (IOException e) {
              throw new AssertionError("There is no queue " + queue, e);
            }
          });
    }

    @AfterEach
    void emptyTheTable() throws Exception {
      database.clear();
    }

    @AfterAll
    void uninstall() throws Exception {
      try (Database unused = database) {
        server.close();
      }
    }

    @Test
    @Order(1)
    void theExamplesRunUnchangedAndNoBrokerStarts() throws Exception {
      Map<String, String> outcomes =
          Map.of(
              "unpaid-order", "cancelled order",
              "work-queue", "resized photo-5.jpg",
              "log-routing", "paged: billing.error",
              "gateway", "analysed GET /checkout",
              "rpc", "quote for 3 carrots: 1.50",
              "order", "shipped order");
      for (String example : outcomes.keySet()) {
        server.post("/examples/" + example, "");
      }

      outcomes.forEach(
          (example, line) ->
              eventually(() -> assertThat(server.get("/examples/" + example)).contains(line)));
      assertThatThrownBy(() -> new StockClient(server)).isInstanceOf(ConnectException.class);
      server.undeploy("examples.war"); // The other tests restart the server.
    }

    /** Returns when the server is a tenth of the way through these new messages. */
    List<String> startLoad(String prefix) throws Exception {
      List<String> ids = ids(prefix, BACKLOG);
      try (var client = new StockClient(port())) {
        long before = client.depth(Rows.OUT);
        client.send(Rows.FORWARD, PERSISTENT_TEXT_PLAIN, ids);
        eventually(() -> assertThat(client.depth(Rows.OUT)).isGreaterThan(before + BACKLOG / 10));
      }
      return ids;
    }

    void killServer() {
      server.kill();
      database.abandonUnpreparedWork();
    }
  }

  @Nested
  class OnWarren extends OnAnyBroker {
    private final StandaloneBroker broker =
        new StandaloneBroker(Path.of("target/servers/standalone-" + ServerKind.selected()));

    OnWarren() throws Exception {}

    @Override
    int port() {
      return broker.port;
    }

    @BeforeAll
    void deployWhileTheBrokerIsDown() throws Exception {
      install("remote");
      broker.start();
      awaitQueues();
      eventually(
          () ->
              assertThat(broker.api().call("GET", "consumers", "").findValuesAsText("consumer_tag"))
                  .filteredOn(tag -> tag.startsWith("io.warren"))
                  .hasSize(BEANS));
    }

    @AfterAll
    void stopBroker() {
      broker.kill();
    }

    @Test
    void killingTheBrokerUnderXaLoadLeavesOneRowForEachMessage() throws Exception {
      List<String> sent = new ArrayList<>();
      for (int kill = 0; kill < 2; kill++) {
        sent.addAll(startLoad("load " + kill));
        broker.kill();
        broker.start();
      }

      assertExactlyOnce(sent);
    }

    @Test
    void aServerThatStartsBeforeItsBrokerStillRecoversEveryBranch() throws Exception {
      server.stop();
      server.start(CrashPoint.jvmOptions(server));
      List<String> sent = new ArrayList<>();
      try (var client = new StockClient(port())) {
        for (CrashPoint point : CrashPoint.values()) {
          sent.add("frozen " + point);
          client.send(Rows.FORWARD, "frozen " + point);
          server.process().awaitLog(CrashPoint.FROZEN + "frozen " + point + "\\b");
        }
      }
      assertThat(broker.api().inDoubt()).hasSize(4);
      broker.kill();
      killServer();

      server.start();
      if (server instanceof WildFly) {
        server.process().awaitLog("ARJUNA016027"); // A scan has failed.
      } else {
        // Payara scans once. Giving up on this start must not cost it its decisions either.
        server.process().awaitLog("recovery waits");
        server.stop();
        server.start();
        server.process().awaitLog("recovery waits");
      }
      broker.start();

      assertExactlyOnce(sent);
    }

    private void assertExactlyOnce(List<String> sent) throws Exception {
      eventually(
          () -> {
            assertThat(broker.api().unfinished(Rows.FORWARD)).as("unfinished").isZero();
            assertThat(broker.api().inDoubt()).as("in doubt in the broker").isEmpty();
            assertThat(database.inDoubt()).as("in doubt in the database").isEmpty();
          });
      assertThat(database.rows()).containsExactlyInAnyOrderElementsOf(sent);
      try (var client = new StockClient(port())) {
        assertThat(client.drain(Rows.OUT)).containsExactlyInAnyOrderElementsOf(sent);
      }
    }

    /** It needs both kinds, so it runs for only one of them. */
    @Test
    @EnabledIfSystemProperty(named = "server", matches = "wildfly")
    void aPayaraAndAWildFlyShareAQueue() throws Exception {
      List<String> sent = ids("shared", 200);
      try (AppServer payara = connectedTo(port(), ServerKind.PAYARA.create("sharing"));
          var client = new StockClient(port())) {
        Archives.deploy(Servers.startWithAdapter(payara), Archives.war("signer", Signer.class));
        awaitConsumers(Signer.IN, 2);

        client.send(Signer.IN, PERSISTENT_TEXT_PLAIN, sent);

        eventually(() -> assertThat(broker.api().unfinished(Signer.IN)).isZero());
        List<String> signed = client.drain(Signer.OUT);
        assertThat(signed)
            .anyMatch(it -> it.endsWith("Payara"))
            .anyMatch(it -> it.endsWith("WildFly"));
        assertThat(signed)
            .map(text -> text.substring(0, text.lastIndexOf(' ')))
            .containsExactlyInAnyOrderElementsOf(sent);
      }
    }
  }

  @Nested
  @EnabledIfSystemProperty(named = "test.rabbitmq", matches = "\\d+")
  class OnRabbitMq extends OnAnyBroker {
    @Override
    int port() {
      return Integer.getInteger("test.rabbitmq");
    }

    @BeforeAll
    void deploy() throws Exception {
      install("rabbitmq");
      awaitQueues();
    }

    @Test
    void killingTheServerUnderLoadLosesNothing() throws Exception {
      List<String> sent = startLoad("load");
      killServer();
      server.start();

      Set<String> forwarded = new HashSet<>();
      try (var client = new StockClient(port())) {
        eventually(
            () -> {
              forwarded.addAll(client.drain(Rows.OUT));
              assertThat(client.depth(Rows.FORWARD)).isZero();
              assertThat(forwarded).containsAll(sent);
              assertThat(database.inDoubt()).isEmpty();
              assertThat(database.rows()).containsAll(sent);
            });
      }
    }
  }
}
