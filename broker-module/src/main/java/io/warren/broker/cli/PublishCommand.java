package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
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

  private long published;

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
      publish(body != null ? body.getBytes(UTF_8) : Input.bytes(source, MAX_BODY_BYTES));
    }
    report(
        JsonText.object().put("published", published),
        "Published " + Terminal.count(published, "message") + ".");
  }

  private void publishLines(Path source) {
    api(); // Asks for a password, if it must, before progress is shown.
    long number = 0;
    try (Progress progress = new Progress("Publishing", Progress.UNKNOWN);
        BufferedReader reader = Input.reader(Input.open(source))) {
      for (String line; (line = reader.readLine()) != null; number++) {
        if (!line.isEmpty()) {
          publish(line.getBytes(UTF_8));
          progress.reach(published);
        }
      }
    } catch (IOException e) {
      throw stoppedAfter(number, Input.unreadable(source, e));
    } catch (Exit.Failure e) {
      throw stoppedAfter(number, e);
    }
  }

  private static Exit.Failure stoppedAfter(long line, Exit.Failure failure) {
    return line == 0
        ? failure
        : failure.exit.because(
            failure.getMessage() + "\nEverything up to line " + line + " was published.");
  }

  private void publish(byte[] payload) {
    ObjectNode message =
        JsonText.object()
            .put("routing_key", key)
            .put("payload", Base64.getEncoder().encodeToString(payload))
            .put("payload_encoding", "base64");
    ObjectNode fields = message.putObject("properties").put("delivery_mode", 2);
    properties.forEach((name, value) -> fields.put(name.replace('-', '_'), value));
    if (!headers.isEmpty()) {
      ObjectNode table = fields.putObject("headers");
      headers.forEach(table::put);
    }
    String target = exchange.isEmpty() ? "amq.default" : exchange;
    String path = ApiClient.path("exchanges/%s/%s/publish", virtualHost.name, target);
    if (!api().send("POST", path, message).path("routed").asBoolean()) {
      throw Exit.NO_MESSAGE.because(
          exchange.isEmpty()
              ? "Not published: there is no queue '" + key + "'."
              : "Not published: '" + exchange + "' routes '" + key + "' to no queue.");
    }
    published++;
  }
}
