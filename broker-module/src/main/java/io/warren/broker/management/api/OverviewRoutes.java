package io.warren.broker.management.api;

import static io.warren.broker.error.ReplyCode.NOT_FOUND;
import static io.warren.broker.security.Role.MANAGEMENT;
import static io.warren.broker.security.Role.MONITORING;

import io.warren.broker.amqp.server.ConnectionStatus;
import io.warren.broker.management.Management;
import io.warren.broker.management.Node;
import io.warren.broker.management.Totals;
import io.warren.broker.management.definitions.DefinitionsReader;
import io.warren.broker.management.http.Caller;
import io.warren.broker.management.http.Request;
import io.warren.broker.management.http.Response;
import io.warren.broker.management.http.Routes;
import io.warren.broker.management.json.Fields;
import io.warren.broker.management.metrics.Prometheus;
import io.warren.broker.settings.Settings;
import io.warren.broker.settings.Version;
import java.util.List;

/** The broker as a whole. */
record OverviewRoutes(Management management, Rates rates) {

  /** Tools list these as a matter of course, and Warren truly has none. */
  private static final List<String> ALWAYS_EMPTY =
      List.of(
          "extensions",
          "feature-flags",
          "deprecated-features[/used]",
          "global-parameters",
          "parameters[/{component}]",
          "operator-policies[/{vhost}]",
          "topic-permissions",
          "users/{user}/topic-permissions",
          "vhosts/{vhost}/topic-permissions",
          "user-limits[/{user}]",
          "vhost-limits[/{vhost}]");

  void addTo(Routes routes) {
    routes.get("/api/overview", MANAGEMENT, request -> Listing.one(request, overview(request)));
    routes.get("/api/whoami", MANAGEMENT, request -> whoAmI(request.caller()));
    routes.get("/api/version", MANAGEMENT, request -> Version.RABBITMQ);
    routes.get("/api/cluster-name", MANAGEMENT, request -> Fields.of("name", Node.NAME));
    routes.get(
        "/api/nodes", MONITORING, r -> Listing.of(r, List.of(management.node()), this::node));
    routes.get("/api/nodes/{name}", MONITORING, this::namedNode);
    ALWAYS_EMPTY.forEach(list -> routes.get("/api/" + list, MANAGEMENT, request -> List.of()));
    routes.add(
        "GET /metrics[/per-object]",
        management.settings().get(Settings.PUBLIC_METRICS) ? null : MONITORING,
        request -> Response.of(Prometheus.CONTENT_TYPE, Prometheus.scrape(management)));
  }

  static Fields product() {
    return Fields.of("product_name", "Warren")
        .and("product_version", Version.WARREN)
        .and("rabbitmq_version", Version.RABBITMQ);
  }

  private static Fields whoAmI(Caller caller) {
    return Fields.of("name", caller.user().name())
        .and("tags", caller.user().tags())
        .and("is_internal_user", true);
  }

  private Fields overview(Request request) {
    Caller caller = request.caller();
    Totals totals = management.inventory(Reach.everywhereFor(MONITORING, caller)).totals(null);
    List<ConnectionStatus> connections =
        management.clients().connections().stream()
            .filter(connection -> Reach.sees(caller, connection))
            .toList();
    Object subject = List.of("overview", caller.user().name());
    Fields overview =
        product()
            .and("management_version", Version.RABBITMQ)
            .and("cluster_name", Node.NAME)
            .and("node", Node.NAME)
            .and("rates_mode", "basic")
            .and("default_queue_type", "classic")
            .and(
                "exchange_types",
                DefinitionsReader.EXCHANGE_TYPES.stream()
                    .map(type -> Fields.of("name", type).and("enabled", true))
                    .toList())
            .and("message_stats", Figures.stats(rates, subject, totals))
            .and(
                "queue_totals",
                Figures.depth(rates, subject, totals.depth())
                    .and("messages_parked", totals.parked()))
            .and(
                "object_totals",
                Fields.of("connections", connections.size())
                    .and("channels", connections.stream().mapToInt(c -> c.channels().size()).sum())
                    .and("consumers", totals.consumers())
                    .and("exchanges", totals.exchanges())
                    .and("queues", totals.queues()));
    List<Node.Listener> listeners =
        caller.user().has(MONITORING) ? management.node().listeners() : List.of();
    return overview
        .and("listeners", listeners.stream().map(OverviewRoutes::listener).toList())
        .and("contexts", List.of());
  }

  private static Fields listener(Node.Listener listener) {
    return Fields.of("node", Node.NAME)
        .and("protocol", listener.protocol())
        .and("ip_address", listener.address().getAddress().getHostAddress())
        .and("port", listener.address().getPort())
        .and("tls", listener.certificateExpiry() != null);
  }

  private Fields namedNode(Request request) {
    if (!request.path("name").equals(Node.NAME)) {
      throw NOT_FOUND.because("the only node is " + Node.NAME);
    }
    return Listing.one(request, node(management.node()));
  }

  private Fields node(Node node) {
    return Fields.of("name", Node.NAME)
        .and("type", "disc")
        .and("running", true)
        .and("uptime", node.uptime().toMillis())
        .and("os_pid", String.valueOf(ProcessHandle.current().pid()))
        .and("processors", Runtime.getRuntime().availableProcessors())
        .and("db_dir", management.settings().get(Settings.DATA_DIR).toString())
        .and("mem_used", node.memoryUsed())
        .and("mem_limit", node.memoryBudget())
        .and("mem_alarm", false)
        .and("disk_free", node.diskFree())
        .and("disk_free_limit", node.diskFreeLimit())
        .and("disk_free_alarm", node.lowOnDisk())
        .and("partitions", List.of());
  }
}
