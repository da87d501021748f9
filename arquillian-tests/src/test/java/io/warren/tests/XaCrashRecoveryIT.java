package io.warren.tests;

import static io.warren.tests.fixture.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.warren.harness.AppServer;
import io.warren.harness.ServerKind;
import io.warren.harness.WildFly;
import io.warren.tests.apps.Forwarder;
import io.warren.tests.apps.Recorder;
import io.warren.tests.apps.Rows;
import io.warren.tests.fixture.Archives;
import io.warren.tests.fixture.BrokerApi;
import io.warren.tests.fixture.CrashPoint;
import io.warren.tests.fixture.Database;
import io.warren.tests.fixture.Servers;
import io.warren.tests.fixture.StockClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** After any kill and a plain restart, each message has exactly one row and nothing is in doubt. */
class XaCrashRecoveryIT {
  private static final int KILLS = Integer.getInteger("test.kills", 3);

  private static final ExecutorService background = Executors.newCachedThreadPool();
  private static Database database;
  private static AppServer server;
  private static BrokerApi broker;

  /** The ways into a transaction. */
  private enum Flow {
    RECORD("record"),
    FORWARD("forward"),
    SEND_FIRST("send-first"),
    INSERT_FIRST("insert-first");

    final String prefix;

    Flow(String prefix) {
      this.prefix = prefix;
    }

    String id(Object suffix) {
      return prefix + " " + suffix;
    }

    /** An inbound transaction that rolls back is tried again; an outbound one is gone. */
    boolean inbound() {
      return this == RECORD || this == FORWARD;
    }

    /** Returns once the broker has confirmed the message, or the sender has committed. */
    void begin(StockClient client, String id) throws Exception {
      switch (this) {
        case RECORD -> client.send(Rows.RECORD, id);
        case FORWARD -> client.send(Rows.FORWARD, id);
        case SEND_FIRST, INSERT_FIRST -> server.post("/rows/send", id);
      }
    }
  }

  @BeforeAll
  static void install() throws Exception {
    database = Database.start();
    server = Servers.startWithRecovery(ServerKind.selected().create("xa"));
    broker = new BrokerApi(server.brokerHttpPort());
    database.addTo(server);
    if (server instanceof WildFly wildFly) {
      // By default these follow the number of processors, and frozen threads would use them up.
      String pool = "/subsystem=ejb3/strict-max-bean-instance-pool=mdb-strict-max-pool";
      wildFly.manage(pool, "undefine-attribute", Map.of("name", "derive-size"));
      wildFly.write(pool, "max-pool-size", 16);
      wildFly.write("/subsystem=io/worker=default", "task-max-threads", 64);
    }
    server.stop();
    server.start();
    try (var client = new StockClient(server)) {
      client.declare(Rows.RECORD, Rows.FORWARD, Rows.OUT);
    }
    Archives.deploy(server, Archives.war("rows", Rows.class, Recorder.class, Forwarder.class));
  }

  @AfterEach
  void emptyTheTable() throws Exception {
    database.clear();
  }

  @AfterAll
  static void stop() throws Exception {
    background.shutdownNow();
    try (Database unused = database) {
      server.close();
    }
  }

  @Test
  void aKillAtEachStepOfTwoPhaseCommitIsRecovered() throws Exception {
    server.stop();
    server.start(CrashPoint.jvmOptions(server));
    List<String> expected = new ArrayList<>();
    try (var client = new StockClient(server)) {
      for (Flow flow : Flow.values()) {
        for (CrashPoint point : CrashPoint.values()) {
          freeze(client, flow, point);
          if (flow.inbound() || point.decided) {
            expected.add(flow.id(point));
          }
        }
      }
      assertThat(broker.inDoubt()).hasSize(transactionsWhere(point -> point.brokerInDoubt));
      assertThat(database.inDoubt()).hasSize(transactionsWhere(point -> point.databaseInDoubt));

      // Other messages pass the prepared ones, which stay invisible.
      assertThat(client.depth(Rows.OUT)).isEqualTo(3 * 2);
      Flow.FORWARD.begin(client, Flow.FORWARD.id("bystander"));
      expected.add(Flow.FORWARD.id("bystander"));
      eventually(() -> assertThat(client.depth(Rows.OUT)).isEqualTo(3 * 2 + 1));
    }

    kill();
    server.start();

    assertThat(reconciledRows()).containsExactlyInAnyOrderElementsOf(expected);
  }

  private static void freeze(StockClient client, Flow flow, CrashPoint point) throws Exception {
    Future<?> begun =
        background.submit(
            () -> {
              flow.begin(client, flow.id(point));
              return null;
            });
    server.process().awaitLog(CrashPoint.FROZEN + flow.id(point) + "\\b");
    if (flow.inbound()) {
      begun.get();
    }
  }

  private static void kill() {
    server.kill();
    database.abandonUnpreparedWork();
  }

  private static int transactionsWhere(Predicate<CrashPoint> condition) {
    return Flow.values().length * (int) Stream.of(CrashPoint.values()).filter(condition).count();
  }

  @Test
  void randomKillsUnderLoadLoseAndRepeatNothing() throws Exception {
    var random = new Random(Long.getLong("test.seed", 1));
    var load = new Load();
    for (int kill = 0; kill < KILLS; kill++) {
      int target = load.acknowledged.size() + 100 + random.nextInt(400);
      List<Future<?>> producers = new ArrayList<>();
      for (Flow flow : Flow.values()) {
        producers.add(background.submit(() -> load.produceUntilRefused(flow)));
      }
      eventually(() -> assertThat(load.acknowledged).hasSizeGreaterThan(target));
      assertThat(producers).as("producers, which only a kill may end").noneMatch(Future::isDone);

      kill();
      for (Future<?> producer : producers) {
        producer.get();
      }
      server.start();
    }

    List<String> rows = reconciledRows();
    assertThat(rows).doesNotHaveDuplicates();
    assertThat(load.acknowledged).isSubsetOf(rows);
    assertThat(rows).isSubsetOf(load.attempted);
  }

  /** What was tried, and what of it was promised. */
  private static final class Load {
    /** Keeps the inbound flows, which only wait for a confirm, from running far ahead. */
    private static final int BACKLOG = 50;

    final Set<String> attempted = ConcurrentHashMap.newKeySet();
    final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final AtomicInteger serial = new AtomicInteger();

    Exception produceUntilRefused(Flow flow) {
      try (var client = new StockClient(server)) {
        while (true) {
          if (flow.inbound() && client.depth("rows." + flow.prefix) > BACKLOG) {
            Thread.sleep(10);
            continue;
          }
          String id = flow.id(serial.incrementAndGet());
          attempted.add(id);
          flow.begin(client, id);
          acknowledged.add(id);
        }
      } catch (Exception killed) {
        return killed;
      }
    }
  }

  /** Waits until all is settled, and checks that rows and published messages match one to one. */
  private static List<String> reconciledRows() throws Exception {
    eventually(
        () -> {
          assertThat(broker.unfinished(Rows.RECORD)).as(Rows.RECORD).isZero();
          assertThat(broker.unfinished(Rows.FORWARD)).as(Rows.FORWARD).isZero();
          assertThat(broker.inDoubt()).as("in doubt in the broker").isEmpty();
          assertThat(database.inDoubt()).as("in doubt in the database").isEmpty();
        });
    List<String> rows = database.rows();
    try (var client = new StockClient(server)) {
      assertThat(client.drain(Rows.OUT))
          .containsExactlyInAnyOrderElementsOf(
              rows.stream().filter(id -> !id.startsWith(Flow.RECORD.prefix)).toList());
    }
    return rows;
  }
}
