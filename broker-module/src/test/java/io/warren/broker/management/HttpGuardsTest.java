package io.warren.broker.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.warren.broker.Broker;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Speaks HTTP by hand, to send what a browser or a broken client would. */
class HttpGuardsTest {
  private static final Broker BROKER =
      Broker.startTemporary(Settings.defaults().with(Settings.HTTP_HOSTS, "mq.example.org"));
  private static final String HOST = "Host: 127.0.0.1:15672\r\n";
  private static final String LOGIN = "Authorization: " + Api.basic("guest", "guest") + "\r\n";
  private static final String END = "Connection: close\r\n\r\n";

  @AfterAll
  static void stop() {
    BROKER.close();
  }

  private static Socket send(String text) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), BROKER.httpPort());
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  private static String exchange(String text) throws IOException {
    try (Socket socket = send(text)) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static int status(Socket socket) throws IOException {
    return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
  }

  private static int status(String text) throws IOException {
    try (Socket socket = send(text)) {
      return status(socket);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:8080, 200",
    "[::1]:15672, 200",
    "MQ.example.org, 200",
    "other.example.org:15672, 403",
    "127.0.0.1.example.org, 403",
    "localhost.example.org, 403",
    "'', 403"
  })
  void answersOnlyToItsOwnNames(String host, int expected) throws IOException {
    assertThat(status("GET /api/whoami HTTP/1.1\r\nHost: " + host + "\r\n" + LOGIN + END))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Origin: https://other.example.org",
        "Origin: http://127.0.0.1:8080",
        "Origin: null",
        "Sec-Fetch-Site: cross-site",
        "Sec-Fetch-Site: same-site"
      })
  void anotherSitesPageChangesNothingEvenWithCredentials(String header) throws IOException {
    String answer =
        exchange("PUT /api/vhosts/forged HTTP/1.1\r\n" + HOST + LOGIN + header + "\r\n" + END);

    assertThat(answer).startsWith("HTTP/1.1 403").doesNotContainIgnoringCase("access-control");
    assertThat(Api.guest(BROKER).send("GET /api/vhosts/forged", "").status()).isEqualTo(404);
  }

  @Test
  void itsOwnPageIsServedWithProtections() throws IOException {
    String own = "Origin: http://127.0.0.1:15672\r\nSec-Fetch-Site: same-origin\r\n";

    assertThat(exchange("GET /api/whoami HTTP/1.1\r\n" + HOST + LOGIN + own + END))
        .startsWith("HTTP/1.1 200")
        .contains("frame-ancestors 'none'", "nosniff", "no-store");
  }

  @Test
  void asksForALoginUnlessAScriptDoesThatItself() throws IOException {
    String request = "GET /api/overview HTTP/1.1\r\n" + HOST;

    assertThat(exchange(request + END)).startsWith("HTTP/1.1 401").contains("WWW-Authenticate");
    assertThat(exchange(request + "X-Requested-With: x\r\n" + END))
        .startsWith("HTTP/1.1 401")
        .doesNotContain("WWW-Authenticate");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Basic", "Basic !!!", "Basic Z3Vlc3Q=", "Basic AAAAA", "Bearer abcd"})
  void aMalformedLoginIsNoLogin(String value) throws IOException {
    assertThat(
            status(
                "GET /api/whoami HTTP/1.1\r\n" + HOST + "Authorization: " + value + "\r\n" + END))
        .isEqualTo(401);
  }

  @Test
  void guestDoesNotWorkThroughAProxy() throws IOException {
    String forwarded = "X-Forwarded-For: 192.0.2.1\r\n";

    assertThat(exchange("GET /api/whoami HTTP/1.1\r\n" + HOST + LOGIN + forwarded + END))
        .contains("401", "through a proxy");
  }

  @Test
  void refusesABodyBeforeItIsSent() throws IOException {
    String request = "PUT /api/queues/%2F/q HTTP/1.1\r\nContent-Length: 9000000000\r\n" + HOST;

    assertThat(status(request + "\r\n")).isEqualTo(401);
    assertThat(status(request + LOGIN + "\r\n")).isEqualTo(413);
  }

  @Test
  void countsAChunkedBodyAsItArrives() throws IOException {
    String chunk = "10000\r\n" + " ".repeat(0x10000) + "\r\n";
    String request = "PUT /api/queues/%2F/q HTTP/1.1\r\nTransfer-Encoding: chunked\r\n";

    assertThat(status(request + HOST + LOGIN + "\r\n" + chunk.repeat(17))).isEqualTo(413);
    assertThat(status(request + HOST + LOGIN + "\r\n" + chunk.repeat(16) + "0\r\n\r\n"))
        .isEqualTo(201);
  }

  @Test
  void invitesAnExpectedBody() throws IOException {
    String head =
        "PUT /api/vhosts/invited HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n";
    try (Socket socket = send(head + HOST + LOGIN + END)) {
      assertThat(status(socket)).isEqualTo(100);
      socket.getOutputStream().write("{}".getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).contains("201 Created");
    }
  }

  @Test
  void answersPipelinedRequestsInOrderEachWithItsOwnLogin() throws IOException {
    String whoami = " /api/whoami HTTP/1.1\r\n" + HOST;

    String answers =
        exchange("HEAD" + whoami + LOGIN + "\r\nGET" + whoami + "\r\nGET" + whoami + LOGIN + END);

    assertThat(answers).containsSubsequence("200 OK", "401 Unauthorized", "200 OK");
    assertThat(answers).containsOnlyOnce("administrator");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /api/queues/%zz, 400",
    "GET /api/nothing, 404",
    "POST /api/overview, 405",
    "DELETE /api/queues/%2F/, 405",
    "GET /../Broker.class, 404",
    "GET /..%2Fconsole%2Findex.html, 404",
    "nonsense, 400"
  })
  void namesWhatIsWrongWithARequestLine(String line, int expected) throws IOException {
    assertThat(status(line + " HTTP/1.1\r\n" + HOST + LOGIN + END)).isEqualTo(expected);
  }

  @Test
  void aBodyOfVeryManySmallValuesIsRefused() {
    String body = "{'arguments':{'a':[" + "[],".repeat(60_000) + "[]]}}";

    assertThat(Api.guest(BROKER).send("PUT /api/queues/%2F/wide", body).refused(400))
        .contains("100000 tokens");
  }

  @Test
  void clientsThatDoNotReadCannotFillTheHeap() throws IOException {
    Api api = Api.guest(BROKER);
    Api other = api.addUser("other", "management");
    api.declare("large", "{}");
    BROKER
        .management()
        .messages(Management.OPERATOR, "/")
        .publish(new Message("", "large", MessageProperties.NONE, new byte[13 << 20]));
    String browse =
        "GET /api/queues/%2F/large/messages?encoding=base64 HTTP/1.1\r\n" + HOST + LOGIN + END;

    try (Socket first = send(browse);
        Socket second = send(browse)) {
      assertThat(List.of(status(first), status(second))).containsOnly(200);
      assertThat(status(browse)).isEqualTo(503);
      other.get("/api/whoami");
    }
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> api.send("GET /api/whoami", "").status() == 200);
  }

  @Test
  void aParseErrorNeverQuotesAPassword() {
    String reason =
        Api.guest(BROKER).send("PUT /api/users/u", "{'tags':'',\n'password':hunter2}").refused(400);

    assertThat(reason).contains("line 2").doesNotContain("hunter");
  }
}
