package io.warren.broker.management.api;

import static io.warren.broker.security.Role.MANAGEMENT;

import io.warren.broker.management.Management;
import io.warren.broker.management.Node;
import io.warren.broker.management.http.Request;
import io.warren.broker.management.http.Response;
import io.warren.broker.management.http.Routes;
import io.warren.broker.management.json.Fields;
import io.warren.broker.management.json.JsonObject;
import io.warren.broker.settings.Settings;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Health checks. Each asks the engine, so all of them give 503 once it has stopped. */
record HealthRoutes(Management management) {
  private static final String CHECKS = "GET /api/health/checks/";

  void addTo(Routes routes) {
    routes.add(CHECKS + "{check}", MANAGEMENT, this::general);
    routes.add(CHECKS + "port-listener/{port}", MANAGEMENT, this::port);
    routes.add(CHECKS + "protocol-listener/{protocols}", MANAGEMENT, this::protocols);
    routes.add(CHECKS + "certificate-expiration/{within}/{unit}", MANAGEMENT, this::certificate);
    routes.add(CHECKS + "metadata-store/initialized", MANAGEMENT, request -> running());
    routes.add("GET /api/healthchecks/node", MANAGEMENT, request -> alarms());
    routes.add("GET /api/aliveness-test/{vhost}", MANAGEMENT, this::aliveness);
  }

  private Response general(Request request) {
    return switch (request.path("check")) {
      case "alarms", "local-alarms" -> alarms();
      case "below-node-connection-limit", "ready-to-serve-clients" ->
          verdict(
              management.clients().connections().size()
                  < management.settings().get(Settings.MAX_CONNECTIONS),
              "max-connections is reached");
      case "virtual-hosts", "is-in-service", "node-is-quorum-critical" -> running();
      default -> Response.error(404, "no such health check");
    };
  }

  private Response alarms() {
    return verdict(
        !management.node().lowOnDisk(), "the disk is nearly full, and publishers are blocked");
  }

  private Response running() {
    management.node(); // Refused once the engine has stopped.
    return verdict(true, "");
  }

  private Response aliveness(Request request) {
    return verdict(
        management.messages(request.caller().access(), request.path("vhost")).roundTrip(),
        "a test message did not come back");
  }

  private Response port(Request request) {
    long port = request.variables().number("port", 0, 65_535, 0);
    return verdict(listens(each -> each.address().getPort() == port), "No active listener");
  }

  private Response protocols(Request request) {
    List<String> wanted =
        request.variables().words("protocols").stream()
            .map(name -> name.toLowerCase(Locale.ROOT).replaceFirst("^amqp(091|0-9-1)$", "amqp"))
            .map(name -> name.replaceFirst("^amqps$", "amqp/ssl"))
            .toList();
    return verdict(
        wanted.stream().allMatch(name -> listens(each -> each.protocol().equals(name))),
        "No active listener");
  }

  private Response certificate(Request request) {
    JsonObject path = request.variables();
    String unit = path.oneOf("unit", "days", "weeks", "months", "years");
    Instant horizon =
        Instant.now()
            .atZone(ZoneOffset.UTC)
            .plus(
                path.number("within", 0, 10_000, 0),
                ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT)))
            .toInstant();
    return verdict(
        !listens(
            each -> each.certificateExpiry() != null && each.certificateExpiry().isBefore(horizon)),
        "the certificate expires before " + horizon.truncatedTo(ChronoUnit.SECONDS));
  }

  private boolean listens(Predicate<Node.Listener> condition) {
    return management.node().listeners().stream().anyMatch(condition);
  }

  private static Response verdict(boolean healthy, String otherwise) {
    return healthy
        ? Response.json(Fields.of("status", "ok"))
        : Response.json(Fields.of("status", "failed").and("reason", otherwise)).withStatus(503);
  }
}
