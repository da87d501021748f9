package io.warren.broker.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Headless Chromium behind the {@code chromedriver} on the path, in the W3C WebDriver protocol. */
final class Browser implements AutoCloseable {
  static final String ENTER = "\ue007";
  static final String ESCAPE = "\ue00c";
  static final String TAB = "\ue004";

  private static final Pattern STARTED = Pattern.compile("started successfully on port (\\d+)");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> OFFLINE =
      List.of(
          "--headless",
          "--disable-gpu",
          "--disable-quic",
          "--no-first-run",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync",
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
          "--disable-dev-shm-usage",
          "--window-size=1360,1000");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Path folder;
  private final Process driver;
  private String address;

  /** The driver's log and the screenshots go to the folder. */
  Browser(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    Path log = folder.resolve("chromedriver.log");
    driver =
        new ProcessBuilder("chromedriver", "--port=0")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      var started = patiently().until(() -> STARTED.matcher(Files.readString(log)), m -> m.find());
      address = "http://127.0.0.1:" + started.group(1) + "/session";
      address += "/" + post("", capabilities()).get("sessionId").asText();
    } catch (RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  private static Map<String, ?> capabilities() {
    List<String> flags = new ArrayList<>(OFFLINE);
    if (System.getProperty("user.name").equals("root")) {
      flags.add("--no-sandbox"); // Chromium refuses to run as root with it.
    }
    var wanted =
        Map.of(
            "goog:chromeOptions", Map.of("args", flags),
            "goog:loggingPrefs", Map.of("browser", "SEVERE"));
    return Map.of("capabilities", Map.of("alwaysMatch", wanted));
  }

  private static ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(40));
  }

  static void eventually(ThrowingRunnable assertion) {
    patiently().untilAsserted(assertion);
  }

  private JsonNode post(String command, Map<String, ?> parameters) {
    try {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(address + command))
              .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(parameters)))
              .timeout(Duration.ofMinutes(2))
              .build();
      var response = http.sendAsync(request, HttpResponse.BodyHandlers.ofString(UTF_8)).join();
      assertThat(response.statusCode()).as("%s: %s", parameters, response.body()).isEqualTo(200);
      return JSON.readTree(response.body()).get("value");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void open(String url) {
    post("/url", Map.of("url", url));
  }

  JsonNode run(String script, Object... arguments) {
    return post("/execute/sync", Map.of("script", script, "args", arguments));
  }

  /** The text of each element that a CSS selector finds, with its white space collapsed. */
  List<String> texts(String selector) {
    JsonNode found =
        run(
            "return [...document.querySelectorAll(arguments[0])]"
                + ".map(e => (e.innerText ?? e.textContent).replace(/\\s+/g, ' ').trim())",
            selector);
    return List.of(JSON.convertValue(found, String[].class));
  }

  void awaitText(String selector, String... parts) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).as(selector).contains(parts));
  }

  void awaitTexts(String selector, String... expected) {
    eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(expected));
  }

  private String element(String strategy, String query) {
    JsonNode found = post("/element", Map.of("using", strategy, "value", query));
    return "/element/" + found.elements().next().asText();
  }

  /** Clicks the first control with this label: in the open dialog, if there is one. */
  void click(String label) {
    String control =
        "//*[self::button or self::a or self::option][normalize-space(text())='" + label + "']";
    String query = "//dialog" + control + " | /html[not(//dialog)]" + control;
    eventually(() -> post(element("xpath", query) + "/click", Map.of()));
  }

  void clickOn(String selector) {
    eventually(() -> post(element("css selector", selector) + "/click", Map.of()));
  }

  void type(String selector, String keys) {
    eventually(() -> post(element("css selector", selector) + "/value", Map.of("text", keys)));
  }

  /** Presses keys wherever the focus is. */
  void press(String keys) {
    List<Map<String, String>> strokes = new ArrayList<>();
    for (String key : keys.split("", 0)) {
      strokes.add(Map.of("type", "keyDown", "value", key));
      strokes.add(Map.of("type", "keyUp", "value", key));
    }
    post(
        "/actions",
        Map.of("actions", List.of(Map.of("type", "key", "id", "k", "actions", strokes))));
  }

  /** Uncaught exceptions and violations of the content security policy since the last call. */
  List<String> errors() {
    return post("/se/log", Map.of("type", "browser")).findValuesAsText("message").stream()
        .filter(message -> !message.matches(".*/api/.* - Failed to load resource.*"))
        .toList();
  }

  void saveScreenshot(String name) throws IOException {
    JsonNode shot =
        post("/goog/cdp/execute", Map.of("cmd", "Page.captureScreenshot", "params", Map.of()));
    Files.write(
        folder.resolve(name + ".png"), Base64.getDecoder().decode(shot.get("data").asText()));
  }

  @Override
  public void close() {
    try {
      HttpRequest quit =
          HttpRequest.newBuilder(URI.create(address))
              .DELETE()
              .timeout(Duration.ofMinutes(1))
              .build();
      http.sendAsync(quit, HttpResponse.BodyHandlers.discarding()).join();
    } finally {
      driver.descendants().forEach(ProcessHandle::destroy);
      driver.destroy();
    }
  }
}
