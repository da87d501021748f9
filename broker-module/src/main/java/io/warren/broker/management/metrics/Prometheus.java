package io.warren.broker.management.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.amqp.server.ConnectionStatus;
import io.warren.broker.management.Inventory;
import io.warren.broker.management.Management;
import io.warren.broker.management.Node;
import io.warren.broker.management.QueueReport;
import io.warren.broker.management.Totals;
import io.warren.broker.management.definitions.Hosted;
import io.warren.broker.session.Branch;
import io.warren.broker.settings.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Writes Prometheus's text format, with RabbitMQ's names for the figures that it has too. */
public final class Prometheus {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final StringBuilder text = new StringBuilder();

  private Prometheus() {}

  public static byte[] scrape(Management management) {
    Inventory inventory = management.inventory(Management.OPERATOR);
    Prometheus page = new Prometheus();
    page.node(management.node());
    page.connections(management.clients().connections());
    page.branches(management.branches());
    page.hosts(inventory.totalsByHost());
    page.queues(inventory.queues(null));
    return page.text.toString().getBytes(UTF_8);
  }

  private void node(Node node) {
    labelled(
        label("rabbitmq_version", Version.RABBITMQ) + "," + label("warren_version", Version.WARREN),
        "rabbitmq_build_info",
        "Versions",
        1);
    labelled(
        label("rabbitmq_node", Node.NAME) + "," + label("rabbitmq_cluster", Node.NAME),
        "rabbitmq_identity_info",
        "Names",
        1);
    single("rabbitmq_disk_space_available_bytes", "Free disk space", node.diskFree());
    single(
        "rabbitmq_disk_space_available_limit_bytes",
        "Publishers wait below this",
        node.diskFreeLimit());
    single(
        "rabbitmq_alarms_free_disk_space_watermark",
        "1 while low on disk",
        node.lowOnDisk() ? 1 : 0);
    single("warren_memory_used_bytes", "Messages held in memory", node.memoryUsed());
    single("warren_memory_budget_bytes", "The memory budget", node.memoryBudget());
    single("warren_uptime_seconds", "Time since the start", node.uptime().toSeconds());
  }

  private void connections(List<ConnectionStatus> connections) {
    single("rabbitmq_connections", "Open AMQP connections", connections.size());
    single(
        "rabbitmq_channels",
        "Open channels",
        connections.stream().mapToLong(each -> each.channels().size()).sum());
  }

  private void branches(List<Branch> branches) {
    List<Branch> prepared =
        branches.stream().filter(each -> each.state() == Branch.State.PREPARED).toList();
    single("warren_transactions_prepared", "Branches that await an outcome", prepared.size());
    single(
        "warren_transactions_oldest_prepared_seconds",
        "The age of the oldest of them",
        prepared.isEmpty()
            ? 0
            : Duration.between(prepared.get(0).preparedAt(), Instant.now()).toSeconds());
    single(
        "warren_transactions_heuristic",
        "Branches that an operator resolved",
        branches.size() - prepared.size());
  }

  private void hosts(List<Hosted<Totals>> hosts) {
    single("rabbitmq_queues", "Queues", hosts.stream().mapToLong(h -> h.item().queues()).sum());
    single(
        "rabbitmq_consumers",
        "Consumers",
        hosts.stream().mapToLong(h -> h.item().consumers()).sum());
    Family<Totals> each =
        new Family<>(
            hosts.stream().map(Hosted::item).toList(),
            hosts.stream().map(host -> label("vhost", host.virtualHost())).toList());
    String global = "rabbitmq_global_messages_";
    each.add(global + "received_total", "Messages published", Totals::received);
    each.add(global + "routed_total", "Messages put into queues", t -> t.traffic().published());
    each.add(global + "delivered_total", "Deliveries", t -> t.traffic().delivered());
    each.add(global + "redelivered_total", "Repeated deliveries", t -> t.traffic().redelivered());
    each.add(global + "acknowledged_total", "Acknowledgements", t -> t.traffic().acknowledged());
    each.add(
        "warren_messages_unroutable_total", "Messages that matched no queue", Totals::unroutable);
  }

  private void queues(List<QueueReport> queues) {
    Family<QueueReport> each =
        family(
            queues,
            queue -> label("vhost", queue.virtualHost()) + "," + label("queue", queue.name()));
    String messages = "rabbitmq_queue_messages";
    each.add(messages, "All messages in the queue", QueueReport::messages);
    each.add(messages + "_ready", "Messages ready for delivery", q -> q.depth().ready());
    each.add(messages + "_ready_bytes", "The size of their bodies", q -> q.depth().readyBytes());
    each.add(messages + "_unacked", "Messages not yet settled", q -> q.depth().unacknowledged());
    each.add(messages + "_published_total", "Messages put in", q -> q.traffic().published());
    each.add(
        messages + "_redelivered_total", "Repeated deliveries", q -> q.traffic().redelivered());
    each.add(messages + "_acked_total", "Acknowledgements", q -> q.traffic().acknowledged());
    each.add("rabbitmq_queue_consumers", "Consumers", QueueReport::consumers);
    each.add(
        "warren_queue_deliveries_total", "Deliveries of any kind", q -> q.traffic().delivered());
    each.add(
        "warren_queue_dead_lettered_total",
        "Messages dead-lettered or parked",
        q -> q.traffic().deadLettered());
    each.add(
        "warren_queue_messages_delayed", "Messages waiting for a retry", q -> q.depth().waiting());
    each.add("warren_queue_paused", "1 while the queue is paused", q -> q.paused() ? 1 : 0);
  }

  private void single(String name, String help, long value) {
    labelled("", name, help, value);
  }

  private void labelled(String labels, String name, String help, long value) {
    family(List.of(value), same -> labels).add(name, help, Long::longValue);
  }

  private static String label(String name, String value) {
    String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    return name + "=\"" + escaped + "\"";
  }

  private <T> Family<T> family(List<T> subjects, Function<T, String> labels) {
    return new Family<>(subjects, subjects.stream().map(labels).toList());
  }

  /** Things of one kind, with the labels of each. */
  private final class Family<T> {
    private final List<T> subjects;
    private final List<String> labels;

    Family(List<T> subjects, List<String> labels) {
      this.subjects = subjects;
      this.labels = labels;
    }

    void add(String name, String help, ToLongFunction<T> figure) {
      String type = name.endsWith("_total") ? "counter" : "gauge";
      text.append("# HELP %s %s\n# TYPE %s %s\n".formatted(name, help, name, type));
      for (int i = 0; i < subjects.size(); i++) {
        text.append(name).append(labels.get(i).isEmpty() ? "" : "{" + labels.get(i) + "}");
        text.append(' ').append(figure.applyAsLong(subjects.get(i))).append('\n');
      }
    }
  }
}
