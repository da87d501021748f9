package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import java.util.function.UnaryOperator;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Calls a broker's management API. It uses {@code HttpURLConnection}, because {@code HttpClient}
 * sets up TLS at every start, needed or not.
 */
final class ApiClient {
  private static final int CONNECT_MILLIS = 10_000;

  static {
    // Or a publish whose answer was lost would silently be sent again.
    System.setProperty("sun.net.http.retryPost", "false");
  }

  /** A successful answer. */
  record Answer(JsonNode body, UnaryOperator<@Nullable String> header) {}

  private final URI base;
  private final String authorization;
  private final @Nullable SSLSocketFactory sockets;
  private final Duration patience;

  ApiClient(
      URI base,
      String user,
      String password,
      @Nullable SSLSocketFactory sockets,
      Duration patience) {
    this.base = base;
    this.authorization =
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    this.sockets = sockets;
    this.patience = patience;
  }

  /** Fills each {@code %s} with a value that stays one segment or one query parameter. */
  @SuppressWarnings("AnnotateFormatMethod") // Every placeholder is a %s.
  static String path(String pattern, Object... values) {
    return pattern.formatted(
        Arrays.stream(values)
            .map(value -> URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20"))
            .toArray());
  }

  URI base() {
    return base;
  }

  JsonNode get(String path) {
    return call("GET", path, null).body();
  }

  /** Null if the answer is a refusal of this kind. */
  @Nullable JsonNode getUnless(Exit tolerated, String path) {
    try {
      return get(path);
    } catch (Exit.Failure e) {
      if (e.exit == tolerated) {
        return null;
      }
      throw e;
    }
  }

  JsonNode send(String method, String path, JsonNode body) {
    return call(method, path, JsonText.compact(body).getBytes(UTF_8)).body();
  }

  Answer delete(String path) {
    return call("DELETE", path, null);
  }

  Answer call(String method, String path, byte @Nullable [] body) {
    HttpURLConnection connection = connect(method, path, body != null);
    try {
      if (body != null) {
        try (OutputStream out = connection.getOutputStream()) {
          out.write(body);
        }
      }
      return answer(connection);
    } catch (JsonProcessingException e) {
      throw notTheApi();
    } catch (IOException e) {
      String doubt = method.equals("GET") ? "" : " The request may have been carried out.";
      throw Exit.UNREACHABLE.because(
          "No answer from " + base + ": " + e.getMessage() + "." + doubt);
    }
  }

  private HttpURLConnection connect(String method, String path, boolean withBody) {
    try {
      var connection =
          (HttpURLConnection) URI.create(base + "/api/" + path).toURL().openConnection();
      if (sockets != null && connection instanceof HttpsURLConnection secure) {
        secure.setSSLSocketFactory(sockets);
      }
      connection.setRequestMethod(method);
      connection.setRequestProperty("Authorization", authorization);
      connection.setRequestProperty("Content-Type", "application/json");
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(CONNECT_MILLIS);
      connection.setReadTimeout((int) Math.min(patience.toMillis(), Integer.MAX_VALUE));
      connection.setDoOutput(withBody);
      connection.connect();
      return connection;
    } catch (IOException e) {
      String advice =
          e instanceof ConnectException
              ? " Is the broker running? --url names another."
              : e instanceof SSLHandshakeException ? " --ca-file names whom to trust." : "";
      String cause = e instanceof UnknownHostException ? "no such host" : e.getMessage();
      throw Exit.UNREACHABLE.because("Cannot connect to " + base + ": " + cause + "." + advice);
    }
  }

  private Answer answer(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    if (status < 200 || status / 100 == 3) {
      throw notTheApi();
    }
    JsonNode body;
    try (InputStream in =
        status < 400
            ? connection.getInputStream()
            : Objects.requireNonNullElse(
                connection.getErrorStream(), InputStream.nullInputStream())) {
      body = JsonText.parse(in.readAllBytes());
    }
    if (status < 400) {
      return new Answer(body, connection::getHeaderField);
    }
    Exit exit =
        switch (status) {
          case 401, 403 -> Exit.NOT_ALLOWED;
          case 404 -> Exit.NOT_FOUND;
          default -> Exit.FAILED;
        };
    throw exit.because("The broker refused: " + body.path("reason").asText("status " + status));
  }

  private Exit.Failure notTheApi() {
    return Exit.UNREACHABLE.because(
        base + " is not a management API. --url takes the HTTP port, usually 15672.");
  }
}
