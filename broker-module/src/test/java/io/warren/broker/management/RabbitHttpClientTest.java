package io.warren.broker.management;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.http.client.Client;
import com.rabbitmq.http.client.ClientParameters;
import com.rabbitmq.http.client.GetAckMode;
import com.rabbitmq.http.client.GetEncoding;
import com.rabbitmq.http.client.domain.BindingInfo;
import com.rabbitmq.http.client.domain.ChannelInfo;
import com.rabbitmq.http.client.domain.ConnectionInfo;
import com.rabbitmq.http.client.domain.ConsumerDetails;
import com.rabbitmq.http.client.domain.DeleteQueueParameters;
import com.rabbitmq.http.client.domain.ExchangeInfo;
import com.rabbitmq.http.client.domain.InboundMessage;
import com.rabbitmq.http.client.domain.OutboundMessage;
import com.rabbitmq.http.client.domain.OverviewResponse;
import com.rabbitmq.http.client.domain.Page;
import com.rabbitmq.http.client.domain.PolicyInfo;
import com.rabbitmq.http.client.domain.QueryParameters;
import com.rabbitmq.http.client.domain.QueueInfo;
import com.rabbitmq.http.client.domain.UserPermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** RabbitMQ's own management client, unchanged. */
class RabbitHttpClientTest extends BrokerPerTest {
  private static final String ODD_NAME = "a/b +%<é>";

  private Client client;

  @BeforeEach
  void connect() throws Exception {
    client =
        new Client(
            new ClientParameters()
                .url("http://127.0.0.1:" + broker.httpPort() + "/api/")
                .username("guest")
                .password("guest"));
  }

  private void declare(String queue) {
    client.declareQueue("/", queue, new QueueInfo(true, false, false));
  }

  @Test
  void describesTheBroker() {
    declare("q");
    api.publish("q", "one", "two");

    OverviewResponse overview = client.getOverview();

    assertThat(overview.getQueueTotals().getMessagesReady()).isEqualTo(2);
    assertThat(overview.getMessageStats().getBasicPublish()).isEqualTo(2);
    assertThat(overview.getObjectTotals().getQueues()).isEqualTo(1);
    assertThat(overview.getListeners()).anyMatch(listener -> listener.getPort() == broker.port());
    assertThat(client.getNode(overview.getNode()).isRunning()).isTrue();
    assertThat(client.getNodes().get(0).getDiskFree()).isPositive();
    assertThat(client.getClusterName().getName()).isEqualTo(overview.getClusterName());
    assertThat(client.whoAmI().getTags()).containsExactly("administrator");
    assertThat(client.alivenessTest("/")).isTrue();
    assertThat(client.getDefinitions().getQueues()).hasSize(1);
  }

  @Test
  void publishesGetsPurgesAndDeletes() {
    declare(ODD_NAME);
    OutboundMessage message =
        new OutboundMessage()
            .payload("héllo")
            .properties(Map.of("delivery_mode", 2, "headers", Map.of("n", List.of(1, "x"))));

    assertThat(client.publish("/", "amq.default", ODD_NAME, message)).isTrue();
    assertThat(client.publish("/", "amq.direct", "nowhere", message)).isFalse();
    client.publish(
        "/", "amq.default", ODD_NAME, new OutboundMessage().payload("/w==").base64Encoded());

    List<InboundMessage> got =
        client.get("/", ODD_NAME, 5, GetAckMode.NACK_REQUEUE_TRUE, GetEncoding.AUTO);
    assertThat(got).extracting(InboundMessage::getPayload).containsExactly("héllo", "/w==");
    assertThat(got.get(0).getProperties()).containsEntry("headers", Map.of("n", List.of(1, "x")));
    assertThat(got.get(1).getPayloadEncoding()).isEqualTo("base64");
    assertThat(client.get("/", ODD_NAME, 1, GetAckMode.ACK_REQUEUE_FALSE, GetEncoding.AUTO, 2))
        .singleElement()
        .matches(cut -> cut.getPayload().equals("h") && cut.isRedelivered());
    assertThat(client.getQueue("/", ODD_NAME).getMessagesReady()).isEqualTo(1);

    assertThatThrownBy(
            () -> client.deleteQueue("/", ODD_NAME, new DeleteQueueParameters(true, false)))
        .hasMessageContaining("400");
    client.purgeQueue("/", ODD_NAME);
    client.deleteQueue("/", ODD_NAME, new DeleteQueueParameters(true, true));
    assertThat(client.getQueue("/", ODD_NAME)).isNull();
  }

  @Test
  void pagesFiltersAndSortsQueues() {
    List.of("b1", "a1", "a3", "a2").forEach(this::declare);
    api.publish("a2", "x");
    QueryParameters query = new QueryParameters().name("^A", true).pagination().pageSize(2).query();

    Page<QueueInfo> first = client.getQueues("/", query);
    Page<QueueInfo> second = client.getQueues("/", query.pagination().nextPage(first).query());

    assertThat(first.getItemsAsList()).extracting(QueueInfo::getName).containsExactly("a1", "a2");
    assertThat(second.getItemsAsList()).extracting(QueueInfo::getName).containsExactly("a3");
    assertThat(List.of(first.getTotalCount(), first.getFilteredCount(), first.getPageCount()))
        .containsExactly(4, 3, 2);
    assertThat(
            api.get(
                    "/api/queues?sort=messages&sort_reverse=true&columns=name,message_stats.publish")
                .get(0))
        .isEqualTo(Api.json("{'name':'a2','message_stats':{'publish':1}}"));
    assertThat(api.send("GET /api/queues?page=2", "").refused(400)).contains("page");
  }

  @Test
  void bindsAndUnbinds() {
    declare("q");
    client.declareExchange("/", ODD_NAME, new ExchangeInfo("topic", true, false));
    client.bindQueue("/", "q", ODD_NAME, "a.#/_~ b");
    client.bindQueue("/", "q", ODD_NAME, "a.#/_~ b", Map.of("n", 1));
    client.bindExchange("/", "amq.fanout", ODD_NAME, "");

    List<BindingInfo> between = client.getQueueBindingsBetween("/", ODD_NAME, "q");
    assertThat(between)
        .extracting(BindingInfo::getPropertiesKey)
        .hasSize(2)
        .contains("a.%23%2F_%7E+b");
    assertThat(client.getQueueBindings("/", "q")).hasSize(3);
    assertThat(client.getBindingsBySource("/", ODD_NAME)).hasSize(3);
    assertThat(client.getExchangeBindingsByDestination("/", "amq.fanout")).hasSize(1);

    between.forEach(binding -> client.unbindQueue("/", "q", ODD_NAME, binding.getPropertiesKey()));
    client.unbindExchange("/", "amq.fanout", ODD_NAME, "~");
    assertThat(client.getBindings("/")).extracting(BindingInfo::getSource).containsExactly("");
    assertThat(client.getExchange("/", ODD_NAME).getType()).isEqualTo("topic");
    client.deleteExchange("/", ODD_NAME);
    assertThat(client.getExchanges("/")).extracting(ExchangeInfo::getName).doesNotContain(ODD_NAME);
  }

  @Test
  void showsAndClosesConnections() throws Exception {
    declare("q");
    api.publish("q", "held");
    Connection connection = api.amqp().newConnection("till");
    Channel channel = connection.createChannel();
    channel.basicQos(7);
    channel.basicConsume("q", false, "mine", (tag, delivery) -> {}, tag -> {});

    ConnectionInfo info = client.getConnections().get(0);
    ChannelInfo channelInfo =
        client.getChannel(client.getChannels(info.getName()).get(0).getName());
    ConsumerDetails consumer = client.getConsumers("/").get(0);

    assertThat(info.getClientProperties().getConnectionName()).isEqualTo("till");
    assertThat(client.getConnectionsOfUser("guest")).hasSize(1);
    assertThat(channelInfo.getMessagesUnacknowledged()).isEqualTo(1);
    assertThat(channelInfo.getConsumerCount()).isEqualTo(1);
    assertThat(consumer.getPrefetchCount()).isEqualTo(7);
    assertThat(consumer.getChannelDetails().getConnectionName()).isEqualTo(info.getName());
    assertThat(client.getQueue("/", "q").getConsumerDetails().get(0).getConsumerTag())
        .isEqualTo("mine");

    client.closeConnection(info.getName(), "maintenance");
    await().atMost(Duration.ofMinutes(1)).until(() -> !connection.isOpen());
    assertThat(connection.getCloseReason()).hasMessageContaining("maintenance");
  }

  @Test
  void managesVirtualHostsUsersAndPolicies() throws Exception {
    client.createVhost(ODD_NAME, "for tests", "a", "b");
    client.createUser("ann", "pässword".toCharArray(), List.of("management"));
    client.updatePermissions(ODD_NAME, "ann", new UserPermissions("^r", "^w", "^c"));
    client.declarePolicy(ODD_NAME, "p", new PolicyInfo("^q", 3, "queues", Map.of("max-length", 5)));

    assertThat(client.getVhost(ODD_NAME).getTags()).containsExactly("a", "b");
    assertThat(client.getUser("ann").getHashingAlgorithm()).contains("pbkdf2");
    assertThat(client.getPermissions(ODD_NAME, "ann").getRead()).isEqualTo("^r");
    assertThat(client.getPermissionsIn(ODD_NAME))
        .extracting(UserPermissions::getUser)
        .containsExactly("ann", "guest");
    assertThat(client.getPolicies(ODD_NAME).get(0).getDefinition()).containsEntry("max-length", 5);

    client.updateUser("ann", null, List.of("monitoring"));
    assertThat(new Api(broker, "ann", "pässword").get("/api/nodes")).hasSize(1);

    client.deleteVhost(ODD_NAME);
    client.createVhost(ODD_NAME);
    assertThat(client.getPermissionsOf("ann")).isEmpty();
    assertThat(client.getPolicies()).isEmpty();
    client.deleteUser("ann");
    assertThat(client.getUsers()).hasSize(1);
  }
}
