package io.warren.tests;

import static io.warren.tests.fixture.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.rabbitmq.client.AMQP.BasicProperties;
import io.warren.harness.AppServer;
import io.warren.harness.ServerKind;
import io.warren.harness.WildFly;
import io.warren.tests.apps.Greeter;
import io.warren.tests.apps.Idle;
import io.warren.tests.apps.Misspelt;
import io.warren.tests.apps.PooledSender;
import io.warren.tests.apps.Relay;
import io.warren.tests.apps.SlowStarter;
import io.warren.tests.apps.SmallPool;
import io.warren.tests.apps.Stuck;
import io.warren.tests.fixture.Archives;
import io.warren.tests.fixture.BrokerApi;
import io.warren.tests.fixture.Remains;
import io.warren.tests.fixture.Servers;
import io.warren.tests.fixture.StockClient;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Applications and the adapter come and go on a running server, and leave nothing behind. */
class LifecycleIT {
  /** How often an adapter is deployed and undeployed, to tell a leak from what a server keeps. */
  private static final int ROUNDS = 4;

  private static final ExecutorService background = Executors.newCachedThreadPool();
  private static AppServer server;

  private final List<String> deployed = new ArrayList<>();
  private StockClient client;

  @BeforeAll
  static void start() throws Exception {
    server = Servers.startWithAdapter("lifecycle");
  }

  @AfterAll
  static void stop() throws Exception {
    background.shutdownNow();
    server.close();
  }

  @BeforeEach
  void connect() throws Exception {
    client = new StockClient(server);
    for (String queue : List.of("relay", "relayed", "go", "pooled", "greetings", "greeted")) {
      client.channel().queueDelete(queue);
      client.declare(queue);
    }
  }

  @AfterEach
  void cleanUp() throws Exception {
    client.close();
    for (String name : List.copyOf(deployed)) {
      undeploy(name);
    }
  }

  private void deploy(Archive<?> archive) throws Exception {
    Archives.deploy(server, archive);
    deployed.add(archive.getName());
  }

  private void undeploy(String name) throws Exception {
    deployed.remove(name);
    server.undeploy(name);
  }

  private void assertRelays(String text) throws Exception {
    client.send("relay", text);
    assertThat(client.receiveText("relayed")).isEqualTo(text + " on attempt 1");
  }

  @Test
  void aBacklogWaitsForASlowStartupBeanWithoutSpendingAttempts() throws Exception {
    client.send("relay", "a", "b", "c");
    Future<?> deployment =
        background.submit(
            () -> {
              deploy(Archives.war("slow", SlowStarter.class, Relay.class));
              return null;
            });
    assertThat(client.receiveText("relayed")).isEqualTo("starting");
    // Longer than the first retry's delay: a delivery that failed meanwhile would show below.
    Thread.sleep(1500);
    client.send("go", "started");
    deployment.get();

    assertThat(client.receiveText("relayed")).isEqualTo("started");
    eventually(() -> assertThat(client.depth("relayed")).isEqualTo(3));
    assertThat(client.drain("relayed"))
        .containsExactlyInAnyOrder("a on attempt 1", "b on attempt 1", "c on attempt 1");
  }

  @ParameterizedTest
  @CsvSource({"concurrency, many", "retryDelay, soon", "order, alphabetical"})
  void aWrongActivationPropertyFailsTheDeploymentAndNamesItself(String name, String value)
      throws Exception {
    WebArchive wrong =
        Archives.war("wrong", Idle.class)
            .addAsWebInfResource(
                Archives.listenerDescriptor(Idle.class, Map.of("queue", "idle", name, value)),
                "ejb-jar.xml");

    assertRefused(wrong, name + ".*" + value + "|" + value + ".*" + name);
  }

  @Test
  void aMisspeltActivationPropertyFailsTheDeploymentAndNamesItself() throws Exception {
    assertRefused(Archives.war("misspelt", Misspelt.class), "InvalidPropertyException.*concurency");
  }

  /** Payara gives the reason only in its log. */
  private void assertRefused(Archive<?> archive, String reason) throws InterruptedException {
    assertThatIllegalStateException().isThrownBy(() -> deploy(archive));
    server.process().awaitLog(reason);
  }

  @Test
  void aBeanResumesWhenItsQueueComesBack() throws Exception {
    deploy(Archives.war("relay", Relay.class));
    assertRelays("before");

    client.channel().queueDelete("relay");
    client.declare("relay");

    assertRelays("after");
  }

  @Test
  void redeployingOneOfTwoApplicationsUnderLoadLosesAndRepeatsNothing() throws Exception {
    deploy(Archives.war("steady", Greeter.class));
    JavaArchive restless = Archives.ejbJar("restless", Relay.class);
    deploy(restless);
    var finished = new AtomicBoolean();
    Future<List<String>> load = background.submit(() -> sendToBothUntil(finished));

    try {
      for (int round = 0; round < 20; round++) {
        long relayed = client.depth("relayed");
        eventually(() -> assertThat(client.depth("relayed")).isGreaterThan(relayed));
        undeploy(restless.getName());
        deploy(restless);
      }
    } finally {
      finished.set(true);
    }

    List<String> sent = load.get();
    assertHolds("relayed", sent.stream().map(id -> id + " on attempt 1").toList());
    assertHolds("greeted", sent.stream().map(id -> "Hello, " + id).toList());
  }

  private static List<String> sendToBothUntil(AtomicBoolean finished) throws Exception {
    BasicProperties properties =
        new BasicProperties.Builder().deliveryMode(2).replyTo("greeted").build();
    List<String> sent = new ArrayList<>();
    try (var producer = new StockClient(server)) {
      while (!finished.get()) {
        List<String> ids =
            IntStream.range(sent.size(), sent.size() + 10).mapToObj(String::valueOf).toList();
        producer.send("relay", properties, ids);
        producer.send("greetings", properties, ids);
        sent.addAll(ids);
        Thread.sleep(20);
      }
    }
    return sent;
  }

  private void assertHolds(String queue, List<String> expected) throws Exception {
    eventually(() -> assertThat(client.depth(queue)).isGreaterThanOrEqualTo(expected.size()));
    assertThat(client.drain(queue)).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void undeployingDuringABlockedDeliveryEndsAndKeepsTheMessage() throws Exception {
    deploy(Archives.war("stuck", Stuck.class));
    client.send("relay", "this one");
    server.process().awaitLog("Stuck on this one");

    undeploy("stuck.war");

    deploy(Archives.war("relay", Relay.class));
    assertThat(client.receiveText("relayed")).isEqualTo("this one on attempt 1");
  }

  @Test
  void aPoolOfTwoServesAThousandSendsWithFailuresAmongThem() throws Exception {
    deploy(Archives.war("pool", SmallPool.class, PooledSender.class));
    List<Callable<String>> callers = new ArrayList<>();
    for (int from = 0; from < 1000; from += 250) {
      String range = from + " " + (from + 250);
      callers.add(() -> server.post("/pool/send", range));
    }

    for (Future<String> refusals : background.invokeAll(callers)) {
      assertThat(refusals.get()).isEqualTo("50");
    }

    IntStream committed = IntStream.range(0, 1000).filter(n -> n % 10 != 7 && n % 10 != 9);
    assertHolds("pooled", committed.mapToObj(String::valueOf).toList());
    server.post("/pool/both", "");
    assertHolds("pooled", List.of("outer", "outer"));
  }

  @Test
  void staleConnectionsAreEvicted() throws Exception {
    deploy(Archives.war("pool", SmallPool.class, PooledSender.class));
    server.post("/pool/both", "");

    // Deleting a virtual host ends every connection to it, the two in the pool included.
    var broker = new BrokerApi(server.brokerHttpPort());
    broker.call("DELETE", "vhosts/%2F", "");
    broker.call("PUT", "vhosts/%2F", "{}");
    broker.call(
        "PUT", "permissions/%2F/guest", "{\"configure\":\".*\",\"write\":\".*\",\"read\":\".*\"}");
    connect();

    server.post("/pool/both", "");
    assertHolds("pooled", List.of("outer", "outer"));
  }

  @Test
  void anInterruptedThreadHarmsNobodyElse() throws Exception {
    deploy(Archives.war("pool", SmallPool.class, PooledSender.class, Relay.class));

    String outcome = server.post("/pool/interrupted", "");

    assertThat(outcome).endsWith("interrupted true");
    assertHolds("pooled", outcome.startsWith("sent") ? List.of("interrupted") : List.of());
    server.post("/pool/both", "");
    assertHolds("pooled", List.of("outer", "outer"));
    assertRelays("unharmed");
    client.send("go", "not for the abandoned receive");
    assertThat(client.drain("go")).hasSize(1);
  }

  @Test
  void anUndeployedAdapterLeavesNothingAndDeploysAgain() throws Exception {
    try (AppServer own = ServerKind.selected().create("undeploy")) {
      own.start("-XX:SoftRefLRUPolicyMSPerMB=0");
      for (int round = 1; round <= ROUNDS; round++) {
        own.deploy(Remains.emptyRar(own));
        own.undeploy("empty.rar");
      }
      long keptOfAnEmptyAdapter = Remains.classLoadersWith(own, Remains.EMPTY_ADAPTER);

      // The second round would also fail on a lock left on the data directory.
      for (int round = 1; round <= ROUNDS; round++) {
        own.deployAdapter(Archives.rar());
        Archives.deploy(own, Archives.war("relay", Relay.class));
        relayOneMore(own, round);
        assertThat(new BrokerApi(own.brokerHttpPort()).inDoubt()).isEmpty();
        assertThat(Remains.threads(own)).isNotEmpty();

        own.undeploy("relay.war");
        own.undeploy("warren.rar");

        for (int port : List.of(own.amqpPort(), own.brokerHttpPort())) {
          new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
        }
        eventually(() -> assertThat(Remains.threads(own)).isEmpty());
      }
      // Payara's own threads keep loaders: each worker that it creates for an adapter inherits a
      // reference. On WildFly a leak of ours would keep every round's loader, whereas its last task
      // and the JDK's cache of method handles may each keep one.
      if (own.kind() == ServerKind.WILDFLY) {
        long allowed = Math.min(keptOfAnEmptyAdapter + 2, ROUNDS - 1);
        eventually(
            () ->
                assertThat(Remains.classLoadersWith(own, Remains.WARREN_ADAPTER))
                    .isLessThanOrEqualTo(allowed));
      }
    }
  }

  private static void relayOneMore(AppServer own, int total) throws Exception {
    try (var caller = new StockClient(own)) {
      caller.declare("relay", "relayed");
      caller.send("relay", "kept");
      eventually(() -> assertThat(caller.depth("relayed")).isEqualTo(total));
    }
  }

  @Test
  @DisabledIfSystemProperty(
      named = "server",
      matches = "payara",
      disabledReason = "Micro deploys no EARs")
  void anEarMayHoldTheAdapter() throws Exception {
    try (var own = (WildFly) ServerKind.WILDFLY.create("ear")) {
      own.start();
      own.enableMessageDrivenBeans("shop.ear#warren.rar");
      Archives.deploy(own, ear());

      try (var caller = new StockClient(own)) {
        caller.declare("relay", "relayed");
        caller.send("relay", "from an EAR");
        assertThat(caller.receiveText("relayed")).isEqualTo("from an EAR on attempt 1");
      }
    }
  }

  private static EnterpriseArchive ear() {
    return ShrinkWrap.create(EnterpriseArchive.class, "shop.ear")
        .addAsModule(Archives.rar().toFile())
        .addAsModule(ShrinkWrap.create(JavaArchive.class, "beans.jar").addClass(Relay.class));
  }
}
