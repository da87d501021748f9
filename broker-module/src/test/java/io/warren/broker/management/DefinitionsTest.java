package io.warren.broker.management;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.warren.broker.Broker;
import io.warren.broker.StartupException;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DefinitionsTest extends BrokerPerTest {
  private static final String IMPORT = "POST /api/definitions";
  private static final String PASSWORD = "sécret";
  private static String file;

  @BeforeAll
  static void readFile() throws IOException {
    try (InputStream in = DefinitionsTest.class.getResourceAsStream("definitions.json")) {
      file = new String(in.readAllBytes(), UTF_8);
    }
  }

  private static String changed(String from, String to) {
    assertThat(file).contains(from.replace('\'', '"'));
    return file.replace(from.replace('\'', '"'), to);
  }

  private static void assertWorks(Broker broker) throws Exception {
    ConnectionFactory factory = new Api(broker, "billing", PASSWORD).amqp();
    factory.setVirtualHost("shop");
    try (Connection connection = factory.newConnection()) {
      Channel channel = connection.createChannel();
      channel.basicPublish("orders", "order.7.paid", null, new byte[] {7});
      channel.basicReject(
          channel.basicGet("invoices", false).getEnvelope().getDeliveryTag(), false);

      assertThat(channel.basicGet("invoices.failed", true).getBody()).containsExactly(7);
    }
    assertThat(new Api(broker, "ops", PASSWORD).get("/api/vhosts/shop").get("description").asText())
        .isEqualTo("Café orders");
  }

  @Test
  void rabbitMqsFormatImportsWithItsPasswordsAndExportsTheSame() throws Exception {
    assertThat(api.send(IMPORT, file).status()).isEqualTo(204);
    assertThat(api.send(IMPORT, file).status()).as("again").isEqualTo(204);

    assertWorks(broker);
    JsonNode exported = api.get("/api/definitions");
    for (String section :
        List.of("users", "permissions", "policies", "queues", "exchanges", "bindings")) {
      assertThat(exported.get(section)).containsAll(Api.json(file).get(section));
    }
    try (Broker other = Broker.startTemporary()) {
      Api.guest(other).ok(IMPORT, exported.toString());
      assertThat(Api.guest(other).get("/api/definitions")).isEqualTo(exported);
    }
  }

  @Test
  void oneVirtualHostsExportImportsIntoAnother() {
    api.ok(IMPORT, file);
    JsonNode shop = api.get("/api/definitions/shop");

    api.ok(IMPORT + "/%2F", shop.toString());

    assertThat(api.get("/api/queues/%2F/invoices").get("policy").asText()).isEqualTo("bounded");
    assertThat(api.get("/api/definitions/%2F").get("bindings")).isEqualTo(shop.get("bindings"));
  }

  @Test
  void readsAFileAsWindowsSavesIt() throws Exception {
    assertThat(api.send(IMPORT, file.getBytes(UTF_16)).status()).isEqualTo(204);
    api.ok(IMPORT, "\uFEFF" + file.replace("\n", "\r\n"));

    assertWorks(broker);
  }

  @Test
  void aBadFileNamesItsFaultAndChangesNothing() {
    String[][] faults = {
      {"'routing_key': '#', 'arguments': {}}\n  ]", "'routing_key': '#'},]", "not valid JSON"},
      {"'internal': true", "'internal': 'yes'", "exchanges[0].internal must be true or false"},
      {"'auto_delete'", "'autoDelete'", "queues[1].autoDelete must be spelt auto_delete"},
      {"'^invoices$'", "'(invoices'", "policies[0]: '(invoices' is not a valid regular"},
      {"_sha512", "_sha256", "users[1]: a password hash"},
      {"86400000", "'a day'", "x-message-ttl"},
      {"'max-length': 1000", "'max-length': -1", "max-length"},
      {"'user': 'billing'", "'user': 'nobody'", "no user 'nobody'"},
      {"'name': 'shop'", "'name': 'store'", "no vhost 'shop'"},
      {"'destination': 'invoices',", "'destination': 'gone',", "no queue 'gone'"},
      {"'source': 'failed'", "'source': 'gone'", "no exchange 'gone'"},
      {"'name': 'failed'", "'name': 'orders'", "inequivalent arg 'type'"},
      {"'name': 'failed'", "'name': 'amq.mine'", "amq."},
      {"'queues': [", "'queue': [", "the section 'queue'"},
    };
    JsonNode before = api.get("/api/definitions");

    for (String[] fault : faults) {
      assertThat(api.send(IMPORT, changed(fault[0], fault[1])).refused(400)).contains(fault[2]);
      assertThat(api.get("/api/definitions")).isEqualTo(before);
    }
    assertThat(api.send(IMPORT, "").refused(400)).contains("no definitions file");
  }

  @Test
  void aConflictWithWhatExistsChangesNothing() {
    api.ok("PUT /api/vhosts/shop", "");
    api.ok("PUT /api/queues/shop/invoices", "{'durable':true}");
    JsonNode before = api.get("/api/definitions");

    assertThat(api.send(IMPORT, file).refused(400)).contains("x-message-ttl", "'invoices'");
    assertThat(api.get("/api/definitions")).isEqualTo(before);
  }

  @Test
  void whatIsUnsupportedIsNamedAndSkippedOnlyOnRequest() {
    String foreign =
        changed("'quorum'", "'stream'")
            .replace("\"max-length\"", "'ha-mode': 'all', 'max-length'")
            .replace("\"parameters\": []", "'parameters': [{'component':'shovel','name':'eu'}]")
            .replace("ions\": []", "ions': [{'user':'billing','exchange':'orders'}]");
    String[] names = {"stream 'invoices.failed'", "'ha-mode'", "shovel 'eu'", "topic permissions"};

    assertThat(api.send(IMPORT, foreign).refused(400)).contains(names);
    assertThat(api.get("/api/vhosts")).hasSize(1);

    assertThat(api.ok(IMPORT + "?skip_unsupported=true", foreign).toString()).contains(names);
    assertThat(api.get("/api/definitions/shop").get("queues").findValuesAsText("name"))
        .containsExactly("invoices");
  }

  @Test
  void loadsAtStartInPlaceOfTheDefaultUser(@TempDir Path folder) throws Exception {
    Path path = Files.writeString(folder.resolve("definitions.json"), file);
    Settings settings =
        Settings.defaults()
            .withFreePorts()
            .with(Settings.DATA_DIR, folder.resolve("data"))
            .with(Settings.DEFINITIONS, path);

    for (Settings each : List.of(settings, settings, settings.with(Settings.DEFINITIONS, ""))) {
      try (Broker loaded = Broker.start(each)) {
        assertWorks(loaded);
        assertThat(Api.guest(loaded).send("GET /api/whoami", "").status()).isEqualTo(401);
      }
    }
    Files.writeString(path, "{\"queues\": 3}");
    assertThatThrownBy(() -> Broker.start(settings))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll(path.toString(), "queues must be an array");
  }
}
