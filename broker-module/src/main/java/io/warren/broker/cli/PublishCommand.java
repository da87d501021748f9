package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Publishes messages, and reports each only once the broker has it on disk. */
@Command(name = "publish", description = "Publishes a persistent message.")
final class PublishCommand extends OperatorCommand {
  private static final int MAX_BODY_BYTES = 512 << 20;

  /** A batch of lines ends at either bound, or as soon as no more input is waiting. */
  private static final int BATCH_LINES = 5000;

  private static final int BATCH_BYTES = 256 << 10;

  @Parameters(
      index = "0",
      paramLabel = "KEY",
      description = "The routing key: without --exchange, the name of a queue.")
  String key = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "BODY",
      description = "The body. Default: the bytes of --file, or of standard input.")
  @Nullable String body;

  @Option(
      names = {"-e", "--exchange"},
      paramLabel = "NAME",
      description = "Where to publish.")
  String exchange = "";

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Holds the body.")
  @Nullable Path file;

  @Option(names = "--lines", description = "Publishes each line that is not empty by itself.")
  boolean lines;

  @Option(
      names = {"-H", "--header"},
      paramLabel = "NAME=TEXT",
      description = "A text header.")
  Map<String, String> headers = new LinkedHashMap<>();

  @Option(
      names = {"-p", "--property"},
      paramLabel = "NAME=VALUE",
      description = "Such as content_type=text/plain, priority=5 or delivery_mode=1.")
  Map<String, String> properties = new LinkedHashMap<>();

  @Mixin VirtualHostOption virtualHost = new VirtualHostOption();

  private final List<byte[]> batch = new ArrayList<>();
  private final List<Long> batchLineNumbers = new ArrayList<>();
  private long published;
  private long lastPublishedLine;

  @Override
  void run() {
    if (body != null && (file != null || lines)) {
      throw Exit.USAGE.because("BODY cannot be combined with --file or --lines.");
    }
    Path source = Objects.requireNonNullElse(file, Input.STANDARD);
    if (body == null && file == null && Terminal.isInteractive()) {
      Terminal.remark("Type the body, and end it with Ctrl-D.");
    }
    if (lines) {
      publishLines(source);
    } else {
      add(body != null ? body.getBytes(UTF_8) : Input.bytes(source, MAX_BODY_BYTES), 1);
      sendBatch();
    }
    report(
        JsonText.object().put("published", published),
        "Published " + Terminal.count(published, "message") + ".");
  }

  private void publishLines(Path source) {
    api(); // Asks for a password, if it must, before progress is shown.
    try (Progress progress = new Progress("Publishing", Progress.UNKNOWN);
        BufferedReader reader = Input.reader(Input.open(source))) {
      long number = 0;
      long bytes = 0;
      for (String line; (line = reader.readLine()) != null; ) {
        number++;
        if (!line.isEmpty()) {
          bytes += add(line.getBytes(UTF_8), number);
        }
        if (batch.size() == BATCH_LINES || bytes >= BATCH_BYTES || !reader.ready()) {
          sendBatch();
          progress.reach(published);
          bytes = 0;
        }
      }
      sendBatch();
    } catch (IOException e) {
      throw withProgress(Input.unreadable(source, e));
    } catch (Exit.Failure e) {
      throw withProgress(e);
    }
  }

  private Exit.Failure withProgress(Exit.Failure failure) {
    return lastPublishedLine == 0
        ? failure
        : failure.exit.because(
            failure.getMessage()
                + "\nEverything up to line "
                + lastPublishedLine
                + " was published.");
  }

  private int add(byte[] payload, long lineNumber) {
    batch.add(payload);
    batchLineNumbers.add(lineNumber);
    return payload.length;
  }

  private void sendBatch() {
    if (batch.isEmpty()) {
      return;
    }
    String target = exchange.isEmpty() ? "amq.default" : exchange;
    String path = ApiClient.path("exchanges/%s/%s/publish-batch", virtualHost.name, target);
    JsonNode answer = api().send("POST", path, request());
    int count = answer.path("published").asInt();
    published += count;
    if (count > 0) {
      lastPublishedLine = batchLineNumbers.get(count - 1);
    }
    if (answer.has("refused")) {
      throw Exit.FAILED.because("The broker refused: " + answer.get("refused").asText());
    } else if (count < batch.size()) {
      throw Exit.NO_MESSAGE.because(
          exchange.isEmpty()
              ? "Not published: there is no queue '" + key + "'."
              : "Not published: '" + exchange + "' routes '" + key + "' to no queue.");
    }
    batch.clear();
    batchLineNumbers.clear();
  }

  private ObjectNode request() {
    ObjectNode request =
        JsonText.object().put("routing_key", key).put("payload_encoding", "base64");
    ArrayNode payloads = request.putArray("payloads");
    batch.forEach(payload -> payloads.add(Base64.getEncoder().encodeToString(payload)));
    ObjectNode fields = request.putObject("properties").put("delivery_mode", 2);
    properties.forEach((name, value) -> fields.put(name.replace('-', '_'), value));
    if (!headers.isEmpty()) {
      ObjectNode table = fields.putObject("headers");
      headers.forEach(table::put);
    }
    return request;
  }
}
