package io.warren.broker.management;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.warren.broker.Broker;
import io.warren.broker.engine.Engine;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.Transaction;
import io.warren.broker.settings.Settings;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.junit.jupiter.api.Test;

/** Metrics, health checks, JMX and in-doubt transactions. */
class MonitoringTest extends BrokerPerTest {
  private String metrics() {
    return api.send("GET /metrics", "").text();
  }

  @Test
  void metricsUseRabbitMqsNamesAndKeepNamesAsText() {
    api.declare("q", "{}");
    api.declare("a%22%7D%5C", "{}");
    api.publish("q", "one", "two", "three");
    api.publish("nowhere", "lost");
    api.ok("POST /api/queues/%2F/q/get", "{'ackmode':'ack_requeue_false'}");

    assertThat(metrics().lines())
        .contains(
            "rabbitmq_queue_messages_ready{vhost=\"/\",queue=\"q\"} 2",
            "rabbitmq_queue_messages_ready{vhost=\"/\",queue=\"a\\\"}\\\\\"} 0",
            "rabbitmq_queue_messages_ready_bytes{vhost=\"/\",queue=\"q\"} 8",
            "# TYPE rabbitmq_global_messages_received_total counter",
            "rabbitmq_global_messages_received_total{vhost=\"/\"} 4",
            "warren_messages_unroutable_total{vhost=\"/\"} 1",
            "rabbitmq_queues 2")
        .doesNotHaveDuplicates();

    api.ok("DELETE /api/queues/%2F/q", "");
    assertThat(metrics()).contains("rabbitmq_global_messages_acknowledged_total{vhost=\"/\"} 1");
  }

  @Test
  void aFullDiskShowsEverywhereAndRefusesPublishes() {
    Settings settings =
        Settings.defaults()
            .with(Settings.DISK_FREE_LIMIT, "1000TiB")
            .with(Settings.PUBLIC_METRICS, true);
    try (Broker full = Broker.startTemporary(settings)) {
      Api admin = Api.guest(full);
      await().atMost(Duration.ofMinutes(1)).until(() -> full.management().node().lowOnDisk());

      assertThat(admin.send("GET /api/health/checks/alarms", "").refused(503)).contains("disk");
      assertThat(new Api(full, "", "").send("GET /metrics", "").text())
          .contains("rabbitmq_alarms_free_disk_space_watermark 1");
      assertThat(
              admin
                  .send(
                      "POST /api/exchanges/%2F/amq.direct/publish",
                      "{'routing_key':'','payload':''}")
                  .refused(503))
          .contains("disk");
      assertThat(admin.send("GET /api/aliveness-test/%2F", "").refused(503)).contains("disk");
    }
  }

  @Test
  void healthChecksKnowTheListeners() {
    String checks = "GET /api/health/checks/";

    assertThat(api.ok(checks + "alarms", "")).isEqualTo(Api.json("{'status':'ok'}"));
    api.ok(checks + "port-listener/" + broker.port(), "");
    api.ok(checks + "protocol-listener/amqp,http", "");
    api.send(checks + "port-listener/1", "").refused(503);
    api.send(checks + "protocol-listener/mqtt", "").refused(503);
    api.send(checks + "unheard-of", "").refused(404);
  }

  @Test
  void theAlivenessTestSendsAMessageAndLeavesNothingBehind() {
    assertThat(api.get("/api/aliveness-test/%2F")).isEqualTo(Api.json("{'status':'ok'}"));

    assertThat(metrics().lines())
        .contains("rabbitmq_global_messages_delivered_total{vhost=\"/\"} 1", "rabbitmq_queues 0");
    api.send("GET /api/aliveness-test/none", "").refused(404);
  }

  @Test
  void aBrokerAtItsConnectionLimitIsNotReady() throws Exception {
    String check = "GET /api/health/checks/ready-to-serve-clients";
    try (Broker small =
        Broker.startTemporary(Settings.defaults().with(Settings.MAX_CONNECTIONS, 1))) {
      Api admin = Api.guest(small);
      admin.ok(check, "");
      try (var only = admin.amqp().newConnection()) {
        only.createChannel();
        assertThat(admin.send(check, "").refused(503)).contains("max-connections");
      }
    }
  }

  @Test
  void aQueueNamesItsSingleActiveAndExclusiveConsumers() throws Exception {
    api.declare("q", "{'x-single-active-consumer':true}");
    try (var connection = api.amqp().newConnection()) {
      var channel = connection.createChannel();
      channel.basicConsume("q", true, "first", (tag, delivery) -> {}, tag -> {});
      channel.basicConsume("q", true, "second", (tag, delivery) -> {}, tag -> {});

      assertThat(
              api.get(
                  "/api/queues/%2F/q?columns=single_active_consumer_tag,exclusive_consumer_tag"))
          .isEqualTo(
              Api.json("{'single_active_consumer_tag':'first','exclusive_consumer_tag':null}"));
    }
  }

  private void prepare(String id, String body) {
    Message message =
        new Message("", "q", MessageProperties.PERSISTENT, body.getBytes(StandardCharsets.UTF_8));
    EngineCalls calls = new EngineCalls((Engine) broker.gateway());
    calls.run(
        () -> {
          Transaction transaction = broker.gateway().begin();
          calls.inSession(
              Management.OPERATOR, "/", session -> session.publish(message, transaction));
          transaction.prepare(BranchId.parse(id), "");
        });
  }

  @Test
  void anOperatorResolvesBranchesInDoubt() {
    api.declare("q", "{}");
    prepare("1:aa:01", "kept");
    prepare("1:bb:01", "dropped");
    assertThat(api.get("/api/transactions?columns=id,state,publishes").get(0))
        .isEqualTo(Api.json("{'id':'1:aa:01','state':'prepared','publishes':1}"));
    assertThat(metrics()).contains("warren_transactions_prepared 2");
    api.send("DELETE /api/transactions/1:aa:01", "").refused(404);

    api.ok("POST /api/transactions/1:aa:01/commit", "");
    api.ok("POST /api/transactions/1:bb:01/rollback", "");

    assertThat(api.browse("q")).containsExactly("kept");
    api.ok("DELETE /api/transactions/1:aa:01", "");
    assertThat(api.get("/api/transactions").findValuesAsText("state"))
        .containsExactly("heuristic_rollback");
    assertThat(api.send("POST /api/transactions/x/commit", "").refused(400)).contains("branch id");
  }

  @Test
  void jmxShowsAndActsUntilTheBrokerStops() throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName name = new ObjectName("io.warren:type=Broker,port=" + broker.port());
    String[] types = {String.class.getName(), String.class.getName()};
    api.declare("q", "{}");
    api.publish("q", "one", "two");
    await().atMost(Duration.ofMinutes(1)).until(() -> server.isRegistered(name));

    for (var attribute : server.getMBeanInfo(name).getAttributes()) {
      assertThat(server.getAttribute(name, attribute.getName())).isNotNull();
    }
    assertThat(((CompositeData[]) server.getAttribute(name, "Queues"))[0].get("ready"))
        .isEqualTo(2L);
    assertThat(server.invoke(name, "purge", new Object[] {"/", "q"}, types)).isEqualTo(2L);
    assertThatThrownBy(() -> server.invoke(name, "purge", new Object[] {"/", "typo"}, types))
        .rootCause()
        .isExactlyInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("no queue 'typo'");

    broker.close();
    assertThat(server.isRegistered(name)).isFalse();
    assertThatThrownBy(() -> broker.management().branches()).hasMessageContaining("has stopped");
  }
}
