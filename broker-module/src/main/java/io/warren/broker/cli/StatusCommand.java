package io.warren.broker.cli;

import static io.warren.broker.cli.Terminal.bytes;
import static io.warren.broker.cli.Terminal.count;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** What the broker holds, and whether it is well. */
@Command(name = "status", description = "Shows the broker's health and totals.")
final class StatusCommand extends OperatorCommand {
  @Override
  void run() {
    ObjectNode status = (ObjectNode) api().get("overview");
    // Without the tag monitoring, a user sees the totals alone.
    JsonNode nodes = api().getUnless(Exit.NOT_ALLOWED, "nodes");
    JsonNode node = nodes == null ? null : nodes.get(0);
    if (node != null) {
      status.set("node_details", node);
      status.put(
          "transactions_in_doubt",
          api().get("transactions").findValuesAsText("state").stream()
              .filter("prepared"::equals)
              .count());
    }
    report(status, () -> table(status, node));
    try {
      api().get("health/checks/alarms");
    } catch (Exit.Failure e) {
      throw e.exit == Exit.FAILED
          ? Exit.BLOCKED.because("Publishers are blocked: the disk is nearly full.")
          : e;
    }
  }

  private Table table(JsonNode status, @Nullable JsonNode node) {
    JsonNode objects = status.path("object_totals");
    JsonNode depth = status.path("queue_totals");
    Table table =
        new Table("Broker", "Warren " + status.path("product_version").asText())
            .add("Console", api().base() + "/");
    if (node != null) {
      table
          .add("Listening", listeners(status))
          .add("Uptime", Terminal.duration(node.path("uptime").asLong() / 1000))
          .add("Memory", size(node, "mem_used") + " of " + size(node, "mem_limit"))
          .add(
              "Disk",
              size(node, "disk_free") + " free, blocks below " + size(node, "disk_free_limit"));
    }
    table
        .add("Connections", number(objects, "connections"))
        .add("Consumers", number(objects, "consumers"))
        .add("Queues", number(objects, "queues"))
        .add("Ready", number(depth, "messages_ready"))
        .add("Unacknowledged", number(depth, "messages_unacknowledged"))
        .add("Parked", number(depth, "messages_parked"));
    return node == null ? table : table.add("In doubt", number(status, "transactions_in_doubt"));
  }

  private static String listeners(JsonNode status) {
    return JsonText.items(status.path("listeners")).stream()
        .map(each -> each.path("protocol").asText() + " " + each.path("port").asInt())
        .collect(Collectors.joining(", "));
  }

  private static String number(JsonNode fields, String name) {
    return count(fields.path(name).asLong());
  }

  private static String size(JsonNode fields, String name) {
    return bytes(fields.path(name).asLong());
  }
}
