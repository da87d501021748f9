package io.warren.broker.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists queues. */
@Command(name = "queues", description = "Lists queues with their depths and consumers.")
final class QueuesCommand extends OperatorCommand {
  private static final String COLUMNS =
      "vhost,name,messages_ready,messages_unacknowledged,messages_delayed,consumers,"
          + "paused,durable,exclusive";

  private static final Map<String, String> ORDERS =
      Map.of(
          "name", "",
          "ready", "&sort_reverse=true&sort=messages_ready",
          "unacked", "&sort_reverse=true&sort=messages_unacknowledged",
          "consumers", "&sort_reverse=true&sort=consumers");

  @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Only names that contain this.")
  String filter = "";

  @Option(names = "--vhost", paramLabel = "NAME", description = "Only this virtual host.")
  @Nullable String virtualHost;

  @Option(
      names = "--sort",
      paramLabel = "COLUMN",
      description = "name (the default), or the largest first: ready, unacked, consumers.")
  String sort = "name";

  @Override
  void run() {
    if (!ORDERS.containsKey(sort)) {
      throw Exit.USAGE.because("--sort takes name, ready, unacked or consumers.");
    }
    JsonNode queues =
        api()
            .get(
                (virtualHost == null ? "queues" : ApiClient.path("queues/%s", virtualHost))
                    + ApiClient.path("?name=%s", filter)
                    + ORDERS.get(sort)
                    + (json ? "" : "&columns=" + COLUMNS));
    report(queues, () -> queues.isEmpty() ? "No queues." : table(queues));
  }

  private static Table table(JsonNode queues) {
    Table table = new Table("VHOST", "QUEUE", "READY", "UNACKED", "DELAYED", "CONSUMERS", "NOTES");
    for (JsonNode queue : queues) {
      table.add(
          queue.path("vhost").asText(),
          queue.path("name").asText(),
          queue.path("messages_ready").asLong(),
          queue.path("messages_unacknowledged").asLong(),
          queue.path("messages_delayed").asLong(),
          queue.path("consumers").asLong(),
          notes(queue));
    }
    return table;
  }

  private static String notes(JsonNode queue) {
    List<String> notes = new ArrayList<>();
    if (queue.path("paused").asBoolean()) {
      notes.add("paused");
    }
    if (queue.path("exclusive").asBoolean()) {
      notes.add("exclusive");
    } else if (!queue.path("durable").asBoolean()) {
      notes.add("transient");
    }
    return String.join(", ", notes);
  }
}
