package io.warren.broker.console;

import static io.warren.broker.console.Browser.ENTER;
import static io.warren.broker.console.Browser.ESCAPE;
import static io.warren.broker.console.Browser.TAB;
import static io.warren.broker.console.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.warren.broker.Broker;
import io.warren.broker.management.Api;
import io.warren.broker.management.InDoubt;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The console as an operator uses it. Each test leaves a screenshot in target/console. */
@EnabledIfSystemProperty(
    named = "test.browser",
    matches = "true",
    disabledReason = "needs -Pbrowser")
class ConsoleIT {
  private static final String NAMES = "tbody a.name";

  private static Browser browser;

  private Broker broker = Broker.startTemporary();
  private final Api api = Api.guest(broker);

  @BeforeAll
  static void startBrowser() throws IOException {
    browser = new Browser(Path.of("target", "console"));
  }

  @AfterAll
  static void stopBrowser() {
    browser.close();
  }

  @AfterEach
  void noScriptFailed(TestInfo test) throws IOException {
    browser.saveScreenshot(test.getTestMethod().orElseThrow().getName());
    browser.run("sessionStorage.clear()");
    browser.open("about:blank");
    broker.close();
    assertThat(browser.errors()).isEmpty();
  }

  private void go(String page) {
    browser.open("http://127.0.0.1:" + broker.httpPort() + "/#/" + page);
  }

  private void logIn(String user, String page) {
    go(page);
    browser.type("[name=user]", user + TAB + user + ENTER);
    browser.awaitText("aside footer", user);
  }

  @Test
  void logsInAndOutAndExplainsAnEmptyBroker() {
    go("");
    browser.type("[name=user]", "guest" + TAB + "wrong" + ENTER);
    browser.awaitText("[role=alert]", "wrong user name or password");
    browser.press("guest" + ENTER);

    browser.awaitText("main", "Overview", "No queues yet");
    Map.of(
            "Queues", "No queues yet",
            "Consumers", "Nobody is consuming",
            "Routing", "Nothing is bound",
            "Parked", "Nothing is parked",
            "Transactions", "Nothing is in doubt",
            "Connections", "No client is connected")
        .forEach(
            (page, explanation) -> {
              browser.click(page);
              browser.awaitTexts(".empty h3", explanation);
            });
    go("queue?name=typo");
    browser.awaitText("[role=alert]", "Not found", "typo");

    String background = "return getComputedStyle(document.body).backgroundColor";
    String before = browser.run(background).asText();
    browser.clickOn("[aria-label^=Switch]");
    browser.clickOn("[aria-label='Log out']");
    browser.awaitText("h1", "Log in");
    assertThat(browser.run(background).asText()).isNotEqualTo(before);
    assertThat(browser.run("return sessionStorage.length").asInt()).isZero();
  }

  @Test
  void chartsFollowTheTrafficAndOutliveARestart() {
    api.declare("q", "{}");
    logIn("guest", "");
    api.publish("q", "one", "two", "three");

    browser.awaitText(".legend", "Ready 3");
    browser.awaitTexts(".chart .orange .line", "");
    browser.awaitTexts(NAMES, "q");

    Settings samePort = Settings.defaults().with(Settings.HTTP_PORT, broker.httpPort());
    broker.close();
    browser.awaitText("#outage:not([hidden])", "cannot be reached");
    broker = Broker.startTemporary(samePort);
    browser.awaitText(".legend", "Ready 0", "Published 0/s");
    browser.awaitTexts("#outage:not([hidden])");
  }

  @Test
  void tenThousandQueuesArePagedSortedAndFilteredFromTheKeyboard() {
    String queues =
        IntStream.range(0, 10_000).mapToObj("{'name':'q%04d'}"::formatted).collect(joining(","));
    String bindings =
        IntStream.range(0, 10_000)
            .mapToObj(
                "{'source':'amq.direct','destination':'q%04d','routing_key':'k%<d'}"::formatted)
            .collect(joining(","));
    api.ok(
        "POST /api/definitions/%2F", "{'queues':[" + queues + "],'bindings':[" + bindings + "]}");
    api.publish("q7777", "deepest");
    logIn("guest", "queues");

    browser.click("Next");
    browser.awaitText(".pager", "51–100 of 10,000");
    assertThat(browser.texts(NAMES)).hasSize(50).startsWith("q0050");
    browser.click("Ready");
    eventually(() -> assertThat(browser.texts(NAMES)).startsWith("q7777"));
    browser.press("/4242");
    browser.awaitTexts(NAMES, "q4242");
    browser.press(TAB.repeat(7) + ENTER);
    browser.awaitTexts("h1", "q4242");

    go("routing?exchange=amq.direct&key=k9999");
    browser.awaitTexts(".node.lit .label", "amq.direct", "q9999");
    browser.awaitText(".pager", "9,941 more");
    String onScreen =
        "return [...document.querySelectorAll('.node.lit')].every(node => node.getBoundingClientRect().bottom < innerHeight)";
    assertThat(browser.run(onScreen).asBoolean()).isTrue();
  }

  @Test
  void thePictureLightsOnlyThePathThatAKeyTakes() {
    api.ok(
        "POST /api/definitions/%2F",
        """
        {'exchanges':[{'name':'orders','type':'topic','arguments':{'alternate-exchange':'lost'}},
           {'name':'europe','type':'fanout'},{'name':'lost','type':'fanout'}],
         'queues':[{'name':'audit'},{'name':'strays'},
           {'name':'retry','arguments':{'x-dead-letter-exchange':'orders'}},
           {'name':'vat','arguments':{'x-dead-letter-exchange':'typo'}}],
         'bindings':[{'source':'orders','destination':'audit','routing_key':'*.paid'},
           {'source':'orders','destination':'retry','routing_key':'retry'},
           {'source':'orders','destination':'europe','destination_type':'exchange','routing_key':'eu.#'},
           {'source':'europe','destination':'audit'},{'source':'europe','destination':'vat'},
           {'source':'lost','destination':'strays'}]}
        """);
    logIn("guest", "routing");
    browser.awaitText(".edge.dead title", "retry → orders", "vat → typo");
    browser.awaitTexts(".node.missing .label", "typo");

    browser.click("orders");
    browser.awaitTexts(".verdict", "It would reach 1 queue: strays");
    browser.awaitTexts(".edge.alternate.lit title", "orders → lost");
    browser.type("[name=key]", "us.paid");
    browser.awaitTexts(".edge.lit title", "orders → audit *.paid");
    go("routing?exchange=orders&key=eu.new");
    eventually(
        () ->
            assertThat(browser.texts(".edge.lit title"))
                .containsExactlyInAnyOrder(
                    "orders → europe eu.#", "europe → audit", "europe → vat"));
    assertThat(api.browse("audit")).isEmpty();
  }

  @Test
  void parkedMessagesShowTheirExceptionAndAreReplayed() {
    api.declare("q", "{'x-dead-letter-exchange':'missing'}");
    for (String body : new String[] {"one", "two", "three", "four"}) {
      api.ok(
          "POST /api/exchanges/%2F/amq.default/publish",
          "{'routing_key':'q','payload':'%s','properties':{'headers':{'x-warren-exception':'Boom: %<s'}}}"
              .formatted(body));
    }
    api.ok("POST /api/queues/%2F/q/get", "{'count':4,'ackmode':'reject_requeue_false'}");
    logIn("guest", "");
    browser.awaitText(".notice", "4 messages failed");
    browser.click("Review");
    browser.awaitTexts(".cause", "Boom: one", "Boom: two", "Boom: three", "Boom: four");

    browser.clickOn(".messages li:nth-child(2) button");
    browser.awaitTexts(".cause", "Boom: one", "Boom: three", "Boom: four");
    browser.click("Discard");
    browser.click("Discard");
    browser.awaitTexts(".cause", "Boom: three", "Boom: four");
    browser.click("Replay all");
    browser.click("Replay");

    browser.awaitText(".empty", "Nothing is parked");
    assertThat(api.browse("q")).containsExactly("two", "three", "four");
  }

  @Test
  void aQueueIsFilledPausedMovedAndPurged() {
    api.declare("q", "{}");
    api.declare("other", "{}");
    logIn("guest", "queue?name=q");

    browser.click("Publish");
    browser.press("{\"id\":9007199254740993}");
    browser.click("Publish");
    browser.clickOn(".messages summary");
    browser.awaitTexts(".payload", "{ \"id\": 9007199254740993 }");
    browser.click("Pause");
    browser.awaitText(".notice", "paused");
    assertThat(browser.texts("details[open]")).hasSize(1);

    browser.click("Purge");
    browser.press(ESCAPE);
    browser.click("Move");
    browser.press("othe" + ENTER);
    browser.awaitText("dialog [role=alert]", "othe");
    browser.press("r" + ENTER);
    browser.awaitText(".toast", "Moved 1 message to other.");
    assertThat(api.browse("other")).hasSize(1);

    go("queue?name=other");
    browser.awaitTexts("h1", "other");
    browser.click("Purge");
    browser.click("Purge");
    browser.awaitText(".empty", "No message is waiting");
    assertThat(api.browse("other")).isEmpty();
  }

  @Test
  void namesHeadersAndBodiesStayText() throws Exception {
    String hostile = "<img src=x onerror=alert(1)>/?#&%\033" + (char) 0x202e;
    String shown = "<img src=x onerror=alert(1)>/?#&%\\u001b\\u202e";
    Connection connection = api.amqp().newConnection(hostile);
    Channel channel = connection.createChannel();
    channel.exchangeDeclare(hostile, "direct");
    channel.queueDeclare(hostile, true, false, false, Map.of());
    channel.queueBind(hostile, hostile, hostile);
    api.ok(
        "PUT /api/queues/%2F/" + URLEncoder.encode(hostile, UTF_8).replace("+", "%20") + "/pause",
        "");
    var headers = Map.<String, Object>of(hostile, Long.MAX_VALUE, "x-death", hostile);
    var properties = new AMQP.BasicProperties.Builder().headers(headers).build();
    channel.basicPublish(hostile, hostile, properties, hostile.getBytes(UTF_8));
    channel.basicPublish(hostile, hostile, null, new byte[] {-1, 0, 'A'});
    channel.basicConsume(hostile, false, hostile, (tag, delivery) -> {}, tag -> {});

    logIn("guest", "queues");
    browser.clickOn(NAMES);
    browser.clickOn(".messages li:nth-child(1) summary");
    browser.clickOn(".messages li:nth-child(2) summary");
    browser.awaitTexts("h1", shown);
    browser.awaitTexts(".payload", shown, "0000 ff 00 41 ..A");
    browser.awaitText(".detail .pairs", shown + " " + Long.MAX_VALUE);
    for (String page : new String[] {"Consumers", "Routing", "Connections"}) {
      assertThat(browser.texts("main img")).isEmpty();
      browser.click(page);
      browser.awaitTexts("h1", page);
      browser.awaitText("tbody, .node title", shown);
    }

    browser.click("Close");
    browser.click("Close");
    eventually(() -> assertThat(connection.isOpen()).isFalse());
  }

  @Test
  void anOperatorDecidesATransactionInDoubt() {
    api.declare("q", "{}");
    String id = InDoubt.publish(broker, "q", "paid");
    logIn("guest", "transactions");
    browser.awaitText("tbody", id);

    browser.click("Commit");
    browser.awaitText("dialog", id);
    browser.click("Commit");
    browser.awaitText("tbody", "committed by an operator");
    assertThat(api.browse("q")).containsExactly("paid");

    browser.click("Forget");
    browser.click("Forget");
    browser.awaitText(".empty", "Nothing is in doubt");
  }

  @Test
  void aRestrictedUserSeesTheirShareAndIsToldTheRest() {
    api.ok("PUT /api/vhosts/shop", "");
    api.ok("PUT /api/queues/shop/secret", "{'durable':true}");
    api.declare("elsewhere", "{}");
    api.addUser("ann", "management");
    api.grant("ann", "shop", "", "", "");
    logIn("ann", "");

    browser.awaitTexts(NAMES, "secret");
    assertThat(browser.texts("nav a")).doesNotContain("Transactions");
    browser.click("secret");
    browser.awaitText("[role=alert]", "Not allowed", "read access");
    browser.click("Pause");
    browser.awaitText(".toast.bad", "configure access");

    api.ok("DELETE /api/users/ann", "");
    browser.awaitText("h1", "Log in");
  }
}
