package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.warren.broker.Broker;
import io.warren.broker.management.Api;
import io.warren.broker.management.InDoubt;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

class AdministrationCommandsTest extends CommandPerTest {
  @Test
  void queuesAreListedFilteredAndSorted() throws Exception {
    assertThat(warren("queues").ok()).isEqualTo("No queues.\n");
    api.declare("orders", "{}");
    api.declare("audit", "{}");
    api.ok("PUT /api/queues/%2F/" + ApiClient.path("%s", "注文 a+b"), "{'durable':true}");
    api.ok("PUT /api/queues/%2F/orders/pause", "");
    fill("orders", 1200);
    fill("audit", 1);

    assertThat(warren("queues", "--sort", "ready").ok())
        .isEqualTo(
            """
            VHOST  QUEUE     READY  UNACKED  DELAYED  CONSUMERS  NOTES
            /      orders    1,200        0        0          0  paused
            /      audit         1        0        0          0
            /      注文 a+b      0        0        0          0
            """);
    assertThat(warren("queues", " A+", "--json").json().findValuesAsText("name"))
        .containsExactly("注文 a+b");
    warren("queues", "--sort", "size").failed(Exit.USAGE);
  }

  @Test
  void statusShowsTotalsAndFailsWhilePublishersAreBlocked() {
    api.declare("q", "{}");
    api.publish("q", "one", "two");

    assertThat(warren("status").ok())
        .containsPattern("Ready +2\n")
        .contains("amqp " + broker.port());
    assertThat(warren("status", "--json").json().at("/node_details/disk_free").asLong())
        .isPositive();

    try (Broker full =
        Broker.startTemporary(Settings.defaults().with(Settings.DISK_FREE_LIMIT, "1000TiB"))) {
      url = "127.0.0.1:" + full.httpPort();
      assertThat(warren("status").failed(Exit.BLOCKED)).contains("disk");
    }
  }

  @Test
  void transactionsAreListedDecidedAndForgotten() {
    api.declare("q", "{}");
    String first = InDoubt.publish(broker, "q", "kept");
    String second = InDoubt.publish(broker, "q", "dropped");
    assertThat(warren("transactions").ok()).contains(first, second, "prepared");

    warren("transactions", "commit", first).ok();
    warren("transactions", "--json", "rollback", second).json();
    assertThat(api.browse("q")).containsExactly("kept");
    assertThat(warren("transactions", "--json").json().findValuesAsText("state"))
        .containsExactly("heuristic_commit", "heuristic_rollback");

    warren("transactions", "forget", first).ok();
    warren("transactions", "forget", second).ok();
    assertThat(warren("transactions").ok()).isEqualTo("No transaction is in doubt.\n");
    warren("transactions", "commit", first).failed(Exit.NOT_FOUND);
  }

  @Test
  void usersAreAddedChangedAndDeleted() {
    input = "first pässword\r\n".getBytes(UTF_8);
    warren("users", "add", "ann", "--tags", "management").ok();
    warren("users", "grant", "ann", "--read", "^q").ok();
    assertThat(warren("users", "add", "ann").failed(Exit.FAILED)).contains("already exists");
    warren("users", "tags", "ann", "monitoring,policymaker").ok();
    new Api(broker, "ann", "first pässword").get("/api/nodes");

    input = "second".getBytes(UTF_8);
    warren("users", "password", "ann").ok();
    new Api(broker, "ann", "second").get("/api/nodes");
    assertThat(warren("users").ok())
        .isEqualTo(
            """
            USER   TAGS                    VHOST  CONFIGURE  WRITE  READ
            ann    monitoring,policymaker  /                        ^q
            guest  administrator           /      .*         .*     .*
            """);
    assertThat(warren("users", "--json").ok()).contains("^q").doesNotContain("hash");

    warren("users", "revoke", "ann").ok();
    assertThat(api.get("/api/users/ann/permissions")).isEmpty();
    warren("users", "delete", "ann").ok();
    warren("users", "tags", "ann").failed(Exit.NOT_FOUND);
    warren("users", "password", "ann").failed(Exit.NOT_FOUND);
    input = new byte[0];
    warren("users", "add", "bob").failed(Exit.USAGE);
    assertThat(api.get("/api/users")).hasSize(1);
  }

  @Test
  void anExportIsPrivateAndImportsElsewhere() throws IOException {
    api.declare("q", "{'x-message-ttl':9007199254,'ratio':1.5}");
    Path file = Files.writeString(folder.resolve("definitions.json"), "older");

    warren("export", file).ok();

    assertThat(folder.toFile().list()).containsExactly("definitions.json");
    assertThat(Files.readString(file)).isEqualTo(warren("export").ok());
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
    try (Broker other = Broker.startTemporary()) {
      url = "localhost:" + other.httpPort();
      input = Files.readString(file).replace("\n", "\r\n").getBytes(UTF_16);
      warren("import", "-").ok();
      assertThat(Api.guest(other).get("/api/definitions")).isEqualTo(api.get("/api/definitions"));
    }
  }

  @Test
  void importNamesWhatItCannotTake() {
    input =
        """
        {"queues":[{"name":"q","vhost":"/"}],
         "parameters":[{"component":"shovel","name":"s","vhost":"/","value":{}}]}\
        """
            .getBytes(UTF_8);

    assertThat(warren("import", "-").failed(Exit.FAILED)).contains("shovel", "--skip-unsupported");
    assertThat(api.get("/api/queues")).isEmpty();
    assertThat(warren("import", "-", "--skip-unsupported").ok()).contains("Left out", "shovel");
    assertThat(api.get("/api/queues")).hasSize(1);
    assertThat(warren("import", folder.resolve("typo")).failed(Exit.FAILED)).contains("no such");
  }

  @Test
  void aBackupStartsAsABroker() {
    api.declare("q", "{}");
    api.publish("q", "saved");
    Path copy = folder.resolve("copy");

    assertThat(warren("backup", Path.of("").toAbsolutePath().relativize(copy)).ok())
        .startsWith("Backed up");
    warren("backup", copy).failed(Exit.FAILED);

    try (Broker restored =
        Broker.start(Settings.defaults().withFreePorts().with(Settings.DATA_DIR, copy))) {
      assertThat(Api.guest(restored).browse("q")).containsExactly("saved");
    }
  }
}
