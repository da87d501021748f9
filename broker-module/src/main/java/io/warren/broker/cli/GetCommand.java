package io.warren.broker.cli;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Browses messages, prints them, and only then removes them by id. Whatever fails and whenever, a
 * message is printed or still queued, and at worst both.
 */
@Command(name = "get", description = "Prints messages, and then removes them from their queue.")
final class GetCommand extends OperatorCommand {
  private static final int BATCH = 2000;

  @Parameters(paramLabel = "QUEUE", description = "The queue.")
  String queue = "";

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "How many. Default: 1.")
  @Nullable Long count;

  @Option(names = "--all", description = "As many as are waiting now.")
  boolean all;

  @Option(names = "--keep", description = "Only looks: the messages stay as they are.")
  boolean keep;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Writes the exact body of one message to this new file.")
  @Nullable Path output;

  @Mixin VirtualHostOption virtualHost = new VirtualHostOption();

  private long shown;

  @Override
  void run() {
    if (count != null && (all || count < 1)) {
      throw Exit.USAGE.because("Give either --all or a --count of at least 1.");
    }
    if (output != null && (all || (count != null && count > 1))) {
      throw Exit.USAGE.because("--output takes one message. For more, redirect --json to a file.");
    }
    String path = virtualHost.queue(queue);
    long wanted = all ? api().get(path).path("messages_ready").asLong() : count == null ? 1 : count;
    api(); // Asks for a password, if it must, before progress is shown.
    // At a terminal, the messages themselves show the progress.
    try (Progress progress = Terminal.isInteractive() ? null : new Progress("Getting", wanted)) {
      String after = "";
      while (shown < wanted) {
        List<JsonNode> batch = browse(path, after, Math.min(BATCH, wanted - shown));
        if (batch.isEmpty()) {
          break;
        }
        showThenRemove(path, batch);
        after = ApiClient.path("&after=%s", batch.get(batch.size() - 1).path("id").asText());
        if (progress != null) {
          progress.reach(shown);
        }
      }
    }
    if (shown == 0) {
      throw Exit.NO_MESSAGE.because("No message is waiting in '" + queue + "'.");
    }
  }

  private List<JsonNode> browse(String path, String after, long most) {
    String encoding = output == null ? "auto" : "base64";
    String query = ApiClient.path("/messages?count=%s&encoding=%s", most, encoding);
    return JsonText.items(api().get(path + query + after));
  }

  private void showThenRemove(String path, List<JsonNode> batch) {
    List<String> ids = new ArrayList<>();
    for (JsonNode message : batch) {
      show((ObjectNode) message);
      ids.add(message.path("id").asText());
      shown++;
    }
    // After a failed write the whole batch stays: a pipe's reader may have left earlier lines
    // unread.
    if (!keep) {
      Terminal.sync();
      ObjectNode selection = JsonText.object();
      ids.forEach(selection.putArray("ids")::add);
      long removed = api().send("POST", path + "/discard", selection).path("discarded").asLong();
      if (removed < ids.size()) {
        Terminal.remark(
            Terminal.count(ids.size() - removed, "printed message")
                + " had meanwhile gone to a consumer, or expired.");
      }
    }
  }

  private void show(ObjectNode message) {
    if (output != null) {
      byte[] body = Base64.getDecoder().decode(message.remove("payload").asText());
      message.remove("payload_encoding");
      try {
        Files.write(output, body, CREATE_NEW, SYNC);
      } catch (IOException e) {
        throw Exit.FAILED.because("Cannot write " + output + ": " + Input.describe(e) + ".");
      }
    }
    report(message, () -> (shown > 0 ? "\n" : "") + describe(message));
  }

  private static String describe(JsonNode message) {
    String exchange = message.path("exchange").asText();
    Table table =
        new Table("exchange", exchange.isEmpty() ? "(default)" : exchange)
            .add("routing_key", message.path("routing_key").asText());
    for (Map.Entry<String, JsonNode> property : message.path("properties").properties()) {
      if (!property.getKey().equals("headers")) {
        table.add(property.getKey(), text(property.getValue()));
      }
    }
    for (Map.Entry<String, JsonNode> header : message.at("/properties/headers").properties()) {
      table.add("header " + header.getKey(), text(header.getValue()));
    }
    boolean binary = message.path("payload_encoding").asText().equals("base64");
    table.add(
        "body",
        Terminal.bytes(message.path("payload_bytes").asLong()) + (binary ? ", in Base64" : ""));
    return message.has("payload")
        ? table + "\n" + message.path("payload").asText()
        : table.toString();
  }

  private static String text(JsonNode value) {
    return value.isTextual() ? value.asText() : JsonText.compact(value);
  }
}
