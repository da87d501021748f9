package io.warren.extension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.warren.broker.Broker;
import io.warren.broker.settings.Settings;
import io.warren.extension.extras.TracedListener;
import io.warren.extension.extras.TracedSender;
import io.warren.extension.shop.Journal;
import io.warren.extension.shop.Shop;
import io.warren.harness.AppServer;
import io.warren.harness.ChildProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * One server's life with Warren, in order. Subclasses install and deploy (before 20), add steps of
 * their own (30 to 49), and uninstall (after 60).
 */
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
@ExtendWith(StopAtFirstFailure.class)
abstract class Scenario<S extends AppServer> {
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("test.patience", 120));

  S server;
  Unpacked warren;
  Path shop;
  Path traced;

  abstract S create(Path directory) throws Exception;

  abstract Path dataDirectory();

  /** Starts it the way that a user would. */
  void start() throws Exception {
    server.start();
  }

  ChildProcess process() {
    return server.process();
  }

  @BeforeAll
  void unpack() throws Exception {
    server = create(Path.of("target", "servers", getClass().getSimpleName()));
    server.property("warren.data-dir", null);
    warren = Unpacked.outsideTheCheckout();
    shop = save(shopWith("shop.war"));
    String telemetry =
        """
        otel.sdk.disabled=false
        otel.traces.exporter=none
        otel.metrics.exporter=none
        otel.logs.exporter=none
        """;
    traced =
        save(
            ShrinkWrap.create(WebArchive.class, "traced.war")
                // The entry that the plain RAR needs must do no harm here.
                .setManifest(new StringAsset("Dependencies: deployment.warren.rar\n"))
                .addClasses(Shop.class, Journal.class, TracedSender.class, TracedListener.class)
                .addAsResource(
                    new StringAsset(telemetry), "META-INF/microprofile-config.properties"));
  }

  @AfterAll
  void cleanUp() throws Exception {
    server.close();
    warren.close();
  }

  @Test
  @Order(20)
  void exchangesMessagesThroughEachKindOfSender() throws Exception {
    server.post("/shop/orders", "apples");
    server.post("/shop/orders/rolled-back", "never");
    server.post("/shop/orders/by-factory", "beans");
    server.post("/shop/orders/by-own-factory", "carrots");

    awaitJournal("carrots");
    assertThat(journal()).containsExactly("apples", "beans", "carrots");
    assertThat(dataDirectory()).isNotEmptyDirectory();
  }

  @Test
  @Order(50)
  void recoversATransactionHaltedAfterPrepare() throws Exception {
    assertThatIOException().isThrownBy(() -> server.post("/shop/orders/halted", "survivor"));
    process().awaitExit();
    start();

    awaitJournal("survivor");
    server.post("/shop/orders", "next");
    awaitJournal("next");
    assertThat(journal()).containsExactly("survivor", "next");
  }

  void assertTraceReachesTheBean() throws Exception {
    String traceAndSpan = server.post("/traced/send", "hello");
    String trace = traceAndSpan.substring(0, 32);
    assertThat(trace).isNotEqualTo("0".repeat(32));
    eventually(
        () -> assertThat(server.get("/traced/journal")).startsWith(trace + " 00-" + traceAndSpan));
  }

  /** Opens the data directory with a broker of its own. */
  void assertOrdersQueueIsKept() throws Exception {
    Settings settings =
        Settings.defaults().withFreePorts().with(Settings.DATA_DIR, dataDirectory());
    try (Broker broker = Broker.start(settings)) {
      var factory = new ConnectionFactory();
      factory.setUri(broker.uri());
      try (Connection connection = factory.newConnection()) {
        assertThat(connection.createChannel().messageCount("orders")).isZero();
      }
    }
  }

  List<String> journal() throws Exception {
    return server.get("/shop/journal").lines().toList();
  }

  void awaitJournal(String line) {
    eventually(() -> assertThat(journal()).contains(line));
  }

  static void eventually(ThrowingRunnable assertion) {
    await().atMost(PATIENCE).ignoreExceptions().untilAsserted(assertion);
  }

  static WebArchive shopWith(String name, Class<?>... extras) {
    return ShrinkWrap.create(WebArchive.class, name)
        .addPackage(Shop.class.getPackage())
        .addClasses(extras);
  }

  Path save(WebArchive archive) {
    Path file = server.directory().resolve(archive.getName());
    archive.as(ZipExporter.class).exportTo(file.toFile(), true);
    return file;
  }
}
