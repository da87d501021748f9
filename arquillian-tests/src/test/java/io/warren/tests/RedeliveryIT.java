package io.warren.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.GetResponse;
import io.warren.harness.AppServer;
import io.warren.harness.WildFly;
import io.warren.tests.apps.Doomed;
import io.warren.tests.apps.troubled.Obedient;
import io.warren.tests.fixture.Archives;
import io.warren.tests.fixture.Patience;
import io.warren.tests.fixture.Servers;
import io.warren.tests.fixture.StockClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way in which a delivery can fail, in a real container. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RedeliveryIT {
  private static final String PARKED = "warren.parked";

  private static final String PAYARA_TIMEOUT =
      """
      <!DOCTYPE glassfish-ejb-jar PUBLIC
          "-//GlassFish.org//DTD GlassFish Application Server 3.1 EJB 3.1//EN"
          "http://glassfish.org/dtds/glassfish-ejb-jar_3_1-1.dtd">
      <glassfish-ejb-jar><enterprise-beans><ejb>
        <ejb-name>Impatient</ejb-name>
        <cmt-timeout-in-seconds>1</cmt-timeout-in-seconds>
      </ejb></enterprise-beans></glassfish-ejb-jar>
      """;

  private static AppServer server;
  private StockClient client;

  @BeforeAll
  static void start() throws Exception {
    server = Servers.startWithAdapter("redelivery");
    Archives.deploy(
        server,
        Archives.war("troubled")
            .addPackage(Obedient.class.getPackage())
            .addAsWebInfResource(new StringAsset(PAYARA_TIMEOUT), "glassfish-ejb-jar.xml"));
  }

  @AfterAll
  static void stop() throws Exception {
    server.close();
  }

  @BeforeEach
  void connect() throws Exception {
    client = new StockClient(server);
    client.declare("done", "dead");
    client.drain("done");
    calls();
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

  private static List<String> timedCalls() throws Exception {
    return List.of(server.get("/troubled/calls").split(",", -1));
  }

  private static List<String> calls() throws Exception {
    return timedCalls().stream().map(call -> call.replaceAll("@.*", "")).toList();
  }

  private static String header(GetResponse message, String name) {
    return String.valueOf(message.getProps().getHeaders().get(name));
  }

  /** The broker makes that queue when it first parks a message. */
  private GetResponse parked() throws Exception {
    Patience.eventually(
        () -> {
          try (StockClient probe = new StockClient(server)) {
            assertThat(probe.depth(PARKED)).isPositive();
          } catch (IOException missing) {
            throw new AssertionError(missing);
          }
        });
    return client.receive(PARKED);
  }

  private List<String> done(int count) throws Exception {
    List<String> texts = new ArrayList<>();
    while (texts.size() < count) {
      texts.add(client.receiveText("done"));
    }
    return texts;
  }

  @ParameterizedTest
  @CsvSource({
    "throw, x-warren-exception, java.lang.IllegalStateException: deliberate",
    "lenient, x-warren-exception, Lenient",
    "rollback, x-warren-reason, rolled back",
    "veto, x-warren-listener, Managed"
  })
  void onePolicyCoversEveryFailure(String failure, String header, String value) throws Exception {
    client.send("managed", failure, "healthy");

    GetResponse dead = client.receive("dead");
    assertThat(StockClient.text(dead)).isEqualTo(failure);
    assertThat(header(dead, "x-warren-attempts")).isEqualTo("3");
    assertThat(header(dead, header)).contains(value);
    assertThat(done(1)).containsExactly("healthy");
    assertThat(client.drain("done")).isEmpty();
    assertThat(calls())
        .containsExactlyInAnyOrder("healthy#1", failure + "#1", failure + "#2", failure + "#3");
  }

  /** The refusal of a send reaches the delivery only if the two are one branch. */
  @Test
  void consumingAndPublishingCommitAsOneBranch() throws Exception {
    Map<String, Object> noRoom = Map.of("x-max-length", 0, "x-overflow", "reject-publish");
    client.channel().queueDeclare("full", true, false, false, noRoom);
    client.send("managed", "overflow");

    assertThat(header(client.receive("dead"), "x-warren-exception"))
        .startsWith("io.warren.api.AmqpException: PRECONDITION_FAILED")
        .contains("'full'");
    assertThat(client.drain("done")).isEmpty();
  }

  @Test
  void attemptsAreSpacedFurtherAndFurther() throws Exception {
    client.send("managed", "flaky");

    assertThat(done(1)).containsExactly("flaky");
    List<Long> at = timedCalls().stream().map(c -> Long.valueOf(c.replaceAll(".*@", ""))).toList();
    assertThat(at).hasSize(3);
    assertThat(at.get(1) - at.get(0)).isGreaterThanOrEqualTo(95);
    assertThat(at.get(2) - at.get(1)).isGreaterThanOrEqualTo(195);
  }

  @Test
  void aTimeoutIsAnAttemptAndNothingThatItPublishesEscapes() throws Exception {
    wildFlyTimeout(1);
    try {
      client.send("impatient", "overrun");

      assertThat(header(client.receive("dead"), "x-warren-attempts")).isEqualTo("2");
      assertThat(client.drain("done")).isEmpty();
    } finally {
      wildFlyTimeout(300);
    }
  }

  private static void wildFlyTimeout(int seconds) throws Exception {
    if (server instanceof WildFly wildFly) {
      wildFly.write("/subsystem=transactions", "default-timeout", seconds);
    }
  }

  @ParameterizedTest
  @CsvSource({"reject, no such customer", "{garbled, Cannot read"})
  void aHopelessMessageIsNotRetried(String text, String reason) throws Exception {
    client.send("managed", text);

    assertThat(header(client.receive("dead"), "x-warren-exception")).contains(reason);
    assertThat(calls()).containsExactly(text + "#1");
    assertThat(client.drain("done")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"bean-managed", "not-supported"})
  void withoutATransactionReturningAcknowledgesAndThrowingRetries(String queue) throws Exception {
    client.send(queue, "healthy", "throw");

    GetResponse parked = parked();
    assertThat(StockClient.text(parked)).isEqualTo("throw");
    assertThat(header(parked, "x-warren-exception")).contains("deliberate");
    List<String> calls = new ArrayList<>();
    Patience.eventually(
        () -> {
          calls().stream().filter(call -> !call.isEmpty()).forEach(calls::add);
          assertThat(calls).containsExactlyInAnyOrder("healthy#1", "throw#1", "throw#2");
        });
  }

  private static List<String> sequence(String prefix) {
    return IntStream.range(0, 12).mapToObj(i -> prefix + i + (i % 5 == 1 ? "flaky" : "")).toList();
  }

  @Test
  void aQueuesOrderHoldsAcrossRetries() throws Exception {
    client.send("strict", sequence("").toArray(String[]::new));

    assertThat(done(12)).isEqualTo(sequence(""));
  }

  @Test
  void eachKeysOrderHoldsAcrossRetries() throws Exception {
    List<String> accounts = List.of("a", "b", "c");
    for (String account : accounts) {
      var properties = new BasicProperties.Builder().headers(Map.of("account", account)).build();
      client.send("keyed", properties, sequence(account));
    }

    List<String> done = done(36);
    for (String account : accounts) {
      assertThat(done).filteredOn(text -> text.startsWith(account)).isEqualTo(sequence(account));
    }
  }

  @Test
  void aBadMessageInABatchIsParkedAlone() throws Exception {
    client.send("batches", "1", "2", "3", "4", "5", "throw", "7", "8");

    assertThat(StockClient.text(parked())).isEqualTo("throw");
    assertThat(done(7)).containsExactlyInAnyOrder("1", "2", "3", "4", "5", "7", "8");
    assertThat(client.drain("done")).isEmpty();
    assertThat(client.drain(PARKED)).isEmpty();
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aMessageThatKillsTheServerIsParkedWithoutItsNeighbour() throws Exception {
    server.undeploy("troubled.war");
    for (String queue : List.of("managed", "bean-managed", "not-supported", "strict", "batches")) {
      assertThat(client.depth(queue)).as("left in " + queue).isZero();
    }
    Archives.deploy(server, Archives.war("doomed", Doomed.class));
    client.send("doomed", "killer", "neighbour");
    client.close();

    // The first crash leaves no record. The second is charged to both, the third to the killer.
    for (String running : List.of("killer#1 neighbour#1", "killer#1 neighbour#1", "killer#2")) {
      for (String delivery : running.split(" ", -1)) {
        server.process().awaitLog("Handling " + delivery);
      }
      server.kill();
      server.start();
    }

    client = new StockClient(server);
    GetResponse parked = parked();
    assertThat(StockClient.text(parked)).isEqualTo("killer");
    assertThat(header(parked, "x-warren-reason")).contains("server died");
    assertThat(done(1)).containsExactly("neighbour");
    assertThat(client.drain(PARKED)).isEmpty();
  }
}
