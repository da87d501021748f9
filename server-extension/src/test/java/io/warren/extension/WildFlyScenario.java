package io.warren.extension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.fasterxml.jackson.databind.JsonNode;
import io.warren.broker.Broker;
import io.warren.extension.extras.JmsListener;
import io.warren.extension.extras.JmsOrders;
import io.warren.extension.extras.MisspeltListener;
import io.warren.harness.WildFly;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

abstract class WildFlyScenario extends Scenario<WildFly> {
  private static final String SUBSYSTEM = "/subsystem=warren";
  private static final String BEAN =
      "/deployment=shop.war/subsystem=ejb3/message-driven-bean=OrderListener";

  @Override
  WildFly create(Path directory) throws Exception {
    return new WildFly(directory);
  }

  @Override
  Path dataDirectory() {
    return server.home().resolve("standalone/data/warren");
  }

  private Path configuration(String name) {
    return server.home().resolve("standalone/configuration").resolve(name);
  }

  private JsonNode run(String address, String operation) throws Exception {
    return server.manage(address, operation, Map.of());
  }

  private JsonNode orders() throws Exception {
    return run(SUBSYSTEM, "list-queues")
        .valueStream()
        .filter(queue -> queue.get("name").asText().equals("orders"))
        .findFirst()
        .orElseThrow();
  }

  private void awaitOrders(int ready, int consumers) {
    eventually(
        () -> {
          JsonNode queue = orders();
          assertThat(queue.get("ready").asInt()).isEqualTo(ready);
          assertThat(queue.get("consumers").asInt()).isEqualTo(consumers);
        });
  }

  @Test
  @Order(1)
  void undoesEverythingWhenOneConfigurationFails() throws Exception {
    String before = Files.readString(configuration("standalone.xml"));
    Files.writeString(configuration("broken.xml"), "<server");

    assertThat(
            warren.runToFailure(
                "install", "wildfly", server.home(), "--config=standalone.xml,broken.xml"))
        .contains("jboss-cli failed");

    assertThat(configuration("standalone.xml")).content().isEqualTo(before);
    assertThat(server.home().resolve("modules/io")).doesNotExist();
  }

  @Test
  @Order(10)
  void installsOnce() throws Exception {
    assertThat(warren.run("install", "wildfly", server.home()))
        .contains(
            "/subsystem=warren to standalone.xml", "/subsystem=warren to standalone-full.xml");
    assertThat(warren.run("install", "wildfly", server.home())).contains("Nothing to change");
    start();
    server.deploy(shop);
  }

  @Test
  @Order(30)
  void refusesToChangeARunningServer() throws Exception {
    assertThat(warren.runToFailure("uninstall", "wildfly", server.home()))
        .contains("stop it first");
  }

  @Test
  @Order(31)
  void describesItselfAndRefusesMistakes() throws Exception {
    assertThat(server.manage(SUBSYSTEM, "read-resource-description", Map.of("operations", true)))
        .asString()
        .contains("The AMQP port", "purge-queue");
    assertThatIllegalStateException()
        .isThrownBy(() -> server.write(SUBSYSTEM, "port", "many"))
        .withMessageContaining("Bad value 'many'");
    assertThatIllegalStateException()
        .isThrownBy(() -> server.manage(SUBSYSTEM, "purge-queue", Map.of("queue", "absent")))
        .withMessageContaining("no queue 'absent'");
    Path misspelt =
        save(ShrinkWrap.create(WebArchive.class, "misspelt.war").addClass(MisspeltListener.class));
    assertThatIllegalStateException()
        .isThrownBy(() -> server.deploy(misspelt))
        .withMessageContaining("unknown activation property 'concurency'");
  }

  @Test
  @Order(32)
  void pausesDeliveryAndPurges() throws Exception {
    awaitOrders(0, 1);
    run(BEAN, "stop-delivery");
    server.post("/shop/orders", "purged");
    awaitOrders(1, 0);
    assertThat(server.manage(SUBSYSTEM, "purge-queue", Map.of("queue", "orders")).asInt()).isOne();
    server.post("/shop/orders", "waited");

    run(BEAN, "start-delivery");
    awaitJournal("waited");
    assertThat(journal()).doesNotContain("purged");

    run("/", "suspend");
    awaitOrders(0, 0);
    run("/", "resume");
    awaitOrders(0, 1);
  }

  @Test
  @Order(33)
  void replaysParkedMessages() throws Exception {
    server.post("/shop/orders", "fragile");
    eventually(() -> assertThat(run(SUBSYSTEM, "replay-parked").get("replayed").asInt()).isOne());
    awaitJournal("fragile");
  }

  @Test
  @Order(34)
  void listsAndResolvesABranchInDoubt() throws Exception {
    var request = new FutureTask<>(() -> server.post("/shop/orders/stalled", "stalled"));
    new Thread(request).start();
    eventually(() -> assertThat(run(SUBSYSTEM, "list-transactions")).hasSize(1));
    JsonNode branch = run(SUBSYSTEM, "list-transactions").get(0);
    assertThat(branch.get("state").asText()).isEqualTo("PREPARED");
    Map<String, String> id = Map.of("id", branch.get("id").asText());

    server.manage(SUBSYSTEM, "commit-transaction", id);
    awaitJournal("stalled");
    assertThat(run(SUBSYSTEM, "list-transactions").get(0).get("state").asText())
        .isEqualTo("HEURISTIC_COMMIT");

    server.post("/shop/orders/release", "");
    request.get();
    server.manage(SUBSYSTEM, "forget-transaction", id);
    assertThat(run(SUBSYSTEM, "list-transactions")).isEmpty();
  }

  @Test
  @Order(35)
  void reloadsWithANewSettingAndMicroProfile() throws Exception {
    server.write(SUBSYSTEM, "virtual-hosts", "${test.hosts:/,second}");
    assertThatIllegalStateException()
        .isThrownBy(
            () -> server.manage(SUBSYSTEM, "list-queues", Map.of("virtual-host", "second")));
    run("/extension=org.wildfly.extension.microprofile.health-smallrye", "add");
    run("/extension=org.wildfly.extension.opentelemetry", "add");
    run("/extension=org.wildfly.extension.microprofile.telemetry", "add");
    server.manage("/subsystem=microprofile-health-smallrye", "add", Map.of());
    server.manage(
        "/subsystem=opentelemetry", "add", Map.of("endpoint", server.uri("/").toString()));
    run("/subsystem=microprofile-telemetry", "add");
    run("/", "reload");

    eventually(() -> server.manage(SUBSYSTEM, "list-queues", Map.of("virtual-host", "second")));
    eventually(() -> server.get("/shop/journal"));
    server.post("/shop/orders", "reloaded");
    awaitJournal("reloaded");
  }

  @Test
  @Order(36)
  void reportsReadiness() {
    eventually(
        () ->
            assertThat(run("/subsystem=microprofile-health-smallrye", "check-ready").get("checks"))
                .asString()
                .contains("\"name\":\"warren\",\"status\":\"UP\""));
  }

  @Test
  @Order(37)
  void carriesTheTraceToTheBean() throws Exception {
    server.deploy(traced);
    assertTraceReachesTheBean();
    server.undeploy("traced.war");
  }

  @Test
  @Order(61)
  void leavesJmsBeansInTheSameArchiveToArtemis() throws Exception {
    server.undeploy("shop.war");
    server.stop();
    server.fullProfile().start();
    server.deploy(save(shopWith("shop.war", JmsListener.class, JmsOrders.class)));

    server.post("/shop/jms", "through both brokers");
    awaitJournal("through both brokers");
    server.undeploy("shop.war");
  }

  @Test
  @Order(62)
  void usesARemoteBrokerInPlaceOfItsOwn() throws Exception {
    try (Broker remote = Broker.startTemporary()) {
      server.write(SUBSYSTEM, "remote-addresses", remote.uri().toString());
      run("/", "reload");
      eventually(
          () ->
              assertThatIllegalStateException()
                  .isThrownBy(() -> run(SUBSYSTEM, "list-queues"))
                  .withMessageContaining("No broker runs here"));

      eventually(() -> server.deploy(shop));
      server.post("/shop/orders", "from afar");

      awaitJournal("from afar");
      server.undeploy("shop.war");
    }
  }

  @Test
  @Order(70)
  void uninstallsAndKeepsTheData() throws Exception {
    server.stop();
    assertThat(warren.run("uninstall", "wildfly", server.home()))
        .contains("from standalone.xml", "from standalone-full.xml");
    assertThat(warren.run("uninstall", "wildfly", server.home())).contains("Nothing to change");

    assertThat(configuration("standalone.xml")).content().doesNotContain("warren", "<mdb>");
    assertThat(configuration("standalone-full.xml")).content().doesNotContain("warren");
    assertThat(server.home().resolve("modules/io/warren")).doesNotExist();
    assertOrdersQueueIsKept();
  }
}
