package io.warren.tests;

import static io.warren.tests.fixture.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.GetResponse;
import io.warren.api.AmqpConnectionFactory;
import io.warren.harness.AppServer;
import io.warren.tests.apps.Greeter;
import io.warren.tests.apps.Publishers;
import io.warren.tests.apps.SecondThoughts;
import io.warren.tests.fixture.Archives;
import io.warren.tests.fixture.StockClient;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** RabbitMQ's client, message-driven beans and senders exchange messages through warren.rar. */
@ExtendWith(ArquillianExtension.class)
class MessagingIT {
  @ArquillianResource AppServer server;

  private StockClient client;
  private String inbox;

  @Deployment(name = "messaging", testable = false)
  static WebArchive messaging() {
    return Archives.war("messaging", Greeter.class, SecondThoughts.class, Publishers.class);
  }

  @Deployment(name = "examples", testable = false)
  static WebArchive examples() {
    return ShrinkWrap.createFromZipFile(WebArchive.class, Archives.examples().toFile());
  }

  @BeforeEach
  void connect() throws Exception {
    client = new StockClient(server);
    inbox = client.channel().queueDeclare().getQueue();
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

  private BasicProperties.Builder request() {
    return new BasicProperties.Builder().deliveryMode(2).replyTo(inbox).correlationId("42");
  }

  @Test
  void aBeanRepliesToTheStockClient() throws Exception {
    client.send("greetings", request().headers(Map.of("n", 7)).build(), List.of("Zoë"));

    GetResponse reply = client.receive(inbox);
    assertThat(StockClient.text(reply)).isEqualTo("Hello, Zoë");
    assertThat(reply.getProps().getCorrelationId()).isEqualTo("42");
    assertThat(reply.getProps().getHeaders()).containsEntry("n", 7);
    assertThat(reply.getProps().getDeliveryMode()).isEqualTo(2);
  }

  @Test
  void aBodyOfManyFramesArrivesWhole() throws Exception {
    String name = "0123456789".repeat(300_000);
    client.send("greetings", request().build(), List.of(name));

    assertThat(client.receiveText(inbox).equals("Hello, " + name)).isTrue();
  }

  @Test
  void everyRequestOfABurstIsAnsweredOnce() throws Exception {
    List<String> names = IntStream.range(0, 2000).mapToObj(String::valueOf).toList();
    client.send("greetings", request().build(), names);

    eventually(() -> assertThat(client.depth(inbox)).isGreaterThanOrEqualTo(names.size()));
    assertThat(client.drain(inbox).stream().sorted())
        .isEqualTo(names.stream().map(name -> "Hello, " + name).sorted().toList());
  }

  @Test
  void whatAFailedDeliveryPublishedNeverAppears() throws Exception {
    client.send("second-thoughts", request().build(), List.of("well?"));

    assertThat(client.receiveText(inbox)).isEqualTo("attempt 3");
    assertThat(client.drain(inbox)).isEmpty();
  }

  @Test
  void theDefaultFactoryFollowsTheTransaction() throws Exception {
    assertOnlyTheRollbackIsMissing(AmqpConnectionFactory.DEFAULT);
  }

  @Test
  void aDefinedXaFactoryFollowsTheTransaction() throws Exception {
    assertOnlyTheRollbackIsMissing(Publishers.XA);
  }

  @Test
  void aDefinedLocalFactoryFollowsTheTransaction() throws Exception {
    assertOnlyTheRollbackIsMissing(Publishers.LOCAL);
  }

  @Test
  void aFactoryWithoutTransactionsSendsAtOnce() throws Exception {
    server.post("/messaging/publish", Publishers.NONE + " " + inbox);

    assertThat(client.drain(inbox)).hasSize(4).startsWith("rolled back");
  }

  private void assertOnlyTheRollbackIsMissing(String factory) throws Exception {
    server.post("/messaging/publish", factory + " " + inbox);

    assertThat(client.drain(inbox))
        .containsExactly("committed", "committed with it", "without a transaction");
  }

  @Test
  void workQueueExample() throws Exception {
    run("work-queue", "");

    assertOutcome(
        "work-queue", "resized photo-1.jpg", "resized photo-3.jpg", "resized photo-5.jpg");
  }

  @Test
  void logRoutingExample() throws Exception {
    assertThatIllegalStateException()
        .isThrownBy(() -> run("log-routing", "web.error Refused with the next line\nnonsense"))
        .withMessageContaining("Expected a key and a text");
    run("log-routing", "");

    assertOutcome("log-routing", "archived: billing.error", "paged: billing.error");
    assertThat(server.get("/examples/log-routing").lines())
        .containsExactlyInAnyOrder(
            "archived: web.info Page served",
            "archived: billing.error Card declined",
            "paged: billing.error Card declined");
  }

  @Test
  void gatewayExample() throws Exception {
    assertThat(run("gateway", "")).isEqualTo("served GET /checkout");

    assertOutcome("gateway", "analysed GET /checkout");
  }

  @Test
  void rpcExample() throws Exception {
    assertThat(run("rpc", "")).isEqualTo("quote for 3 carrots: 1.50");

    client.send("pricing", request().build(), List.of("{\"quantity\":5,\"product\":\"beets\"}"));
    assertThat(client.receiveText(inbox)).isEqualTo("{\"total\":2.50}");
  }

  @Test
  void unpaidOrderExample() throws Exception {
    String unpaid = run("unpaid-order", "hay").replace("placed ", "");
    String id = run("unpaid-order", "oats").split(" ", -1)[2];
    // Paid, unless the machine is so slow that the deadline came first. Either answer is final.
    String second = run("unpaid-order/" + id + "/payment", "");

    assertOutcome("unpaid-order", "cancelled " + unpaid, second);
  }

  @Test
  void orderExample() throws Exception {
    run("order?fail=true", "turnips");
    String order = run("order", "carrots").replace("placed ", "");

    assertOutcome("order", "shipped " + order);
    assertThat(server.get("/examples/order")).doesNotContain("turnips");
  }

  @Test
  void theExamplesListThemselves() throws Exception {
    assertThat(server.get("/examples/")).contains("work-queue", "unpaid-order");
  }

  private String run(String example, String input) throws Exception {
    return server.post("/examples/" + example, input).strip();
  }

  private void assertOutcome(String example, String... lines) {
    eventually(() -> assertThat(server.get("/examples/" + example)).contains(lines));
  }
}
