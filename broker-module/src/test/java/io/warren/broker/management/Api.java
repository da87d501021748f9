package io.warren.broker.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.ConnectionFactory;
import io.warren.broker.Broker;
import io.warren.broker.security.PasswordHash;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;

/** A user of a broker's HTTP API. Bodies are written with ' for ". */
public record Api(Broker broker, String user, String password) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final ObjectMapper JSON = new ObjectMapper();

  public record Answer(int status, HttpHeaders headers, String text) {
    public JsonNode json() {
      try {
        return JSON.readTree(text);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** The reason of a refusal with this status. */
    public String refused(int expected) {
      assertThat(status).as(text).isEqualTo(expected);
      return json().get("reason").asText();
    }
  }

  public static Api guest(Broker broker) {
    return new Api(broker, "guest", "guest");
  }

  public static JsonNode json(String text) {
    return new Answer(200, null, text.replace('\'', '"')).json();
  }

  public static String basic(String user, String password) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  /** Sends a line such as {@code GET /api/overview}. */
  public Answer send(String line, String body) {
    return send(line, body.replace('\'', '"').getBytes(UTF_8));
  }

  public Answer send(String line, byte[] body) {
    String[] parts = line.split(" ", 2);
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + broker.httpPort() + parts[1]))
            .method(parts[0], HttpRequest.BodyPublishers.ofByteArray(body))
            .header("Authorization", basic(user, password))
            .timeout(Duration.ofMinutes(2))
            .build();
    var response = HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    return new Answer(response.statusCode(), response.headers(), response.body());
  }

  /** Sends a request that must succeed. */
  public JsonNode ok(String line, String body) {
    Answer answer = send(line, body);
    assertThat(answer.status()).as("%s: %s", line, answer.text()).isBetween(200, 204);
    return answer.json();
  }

  public JsonNode get(String path) {
    return ok("GET " + path, "");
  }

  /** Adds a user whose password, which has a quick hash, is their name. */
  public Api addUser(String name, String tags) {
    String hash = PasswordHash.ofWellKnown(name).base64();
    ok("PUT /api/users/" + name, "{'password_hash':'" + hash + "','tags':'" + tags + "'}");
    return new Api(broker, name, name);
  }

  public void grant(String name, String host, String configure, String write, String read) {
    ok(
        "PUT /api/permissions/" + host + "/" + name,
        "{'configure':'%s','write':'%s','read':'%s'}".formatted(configure, write, read));
  }

  public void declare(String queue, String arguments) {
    ok("PUT /api/queues/%2F/" + queue, "{'durable':true,'arguments':" + arguments + "}");
  }

  public void publish(String queue, String... bodies) {
    for (String body : bodies) {
      ok(
          "POST /api/exchanges/%2F/amq.default/publish",
          "{'routing_key':'%s','payload':'%s','properties':{'delivery_mode':2}}"
              .formatted(queue, body));
    }
  }

  /** The payloads of a queue's ready messages. */
  public List<String> browse(String queue) {
    return get("/api/queues/%2F/" + queue + "/messages?count=1000").findValuesAsText("payload");
  }

  /** The same user over AMQP. */
  public ConnectionFactory amqp() {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost("127.0.0.1");
    factory.setPort(broker.port());
    factory.setUsername(user);
    factory.setPassword(password);
    factory.setAutomaticRecoveryEnabled(false);
    return factory;
  }
}
