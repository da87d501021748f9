package io.warren.broker.management.api;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static io.warren.broker.error.ReplyCode.NOT_FOUND;
import static io.warren.broker.security.Role.ADMINISTRATOR;
import static io.warren.broker.security.Role.MANAGEMENT;
import static io.warren.broker.security.Role.MONITORING;

import io.warren.broker.amqp.server.ConnectionStatus;
import io.warren.broker.management.ChannelReport;
import io.warren.broker.management.ConsumerReport;
import io.warren.broker.management.Management;
import io.warren.broker.management.http.Request;
import io.warren.broker.management.http.Routes;
import io.warren.broker.management.json.Fields;
import io.warren.broker.security.Role;
import io.warren.broker.security.User;
import java.util.List;
import java.util.function.Predicate;

/** Connections, channels and consumers. Without a higher tag, users see only their own. */
record ClientRoutes(Management management, Rates rates) {
  private static final String OF_USER = "/api/connections/username/{user}";
  private static final String CONNECTION = "/api/connections/{connection}";

  void addTo(Routes routes) {
    routes.get("/api/connections", MANAGEMENT, r -> connections(r, each -> true));
    routes.get("/api/vhosts/{vhost}/connections", MANAGEMENT, r -> connections(r, inHost(r)));
    routes.get(OF_USER, MANAGEMENT, r -> connections(r, ofUser(r, MONITORING)));
    routes.act("DELETE " + OF_USER, MANAGEMENT, r -> close(r, ofUser(r, ADMINISTRATOR)));
    routes.get(CONNECTION, MANAGEMENT, r -> Listing.one(r, json(connection(r, MONITORING))));
    routes.act("DELETE " + CONNECTION, MANAGEMENT, r -> close(r, named(r, ADMINISTRATOR)));
    routes.get(CONNECTION + "/channels", MANAGEMENT, r -> channels(r, named(r, MONITORING)));
    routes.get("/api/channels", MANAGEMENT, r -> channels(r, each -> true));
    routes.get("/api/vhosts/{vhost}/channels", MANAGEMENT, r -> channels(r, inHost(r)));
    routes.get("/api/channels/{channel}", MANAGEMENT, this::channel);
    routes.get("/api/consumers[/{vhost}]", MANAGEMENT, this::consumers);
  }

  private Predicate<ConnectionStatus> inHost(Request request) {
    String host = request.path("vhost");
    management
        .administration()
        .virtualHosts(Reach.everywhereFor(MONITORING, request.caller()), host);
    return each -> each.virtualHost().equals(host);
  }

  private static Predicate<ConnectionStatus> ofUser(Request request, Role forOthers) {
    requireOwn(request, request.path("user"), forOthers);
    return each -> each.user().equals(request.path("user"));
  }

  private Predicate<ConnectionStatus> named(Request request, Role forOthers) {
    String name = connection(request, forOthers).name();
    return each -> each.name().equals(name);
  }

  private static void requireOwn(Request request, String owner, Role forOthers) {
    User user = request.caller().user();
    if (!user.name().equals(owner) && !user.has(forOthers)) {
      throw ACCESS_REFUSED.because(
          "other users' connections need the tag '" + forOthers.tag() + "'");
    }
  }

  private Object connections(Request request, Predicate<ConnectionStatus> chosen) {
    return Listing.of(
        request,
        management.clients().connections().stream()
            .filter(each -> chosen.test(each) && Reach.sees(request.caller(), each))
            .toList(),
        this::json);
  }

  private ConnectionStatus connection(Request request, Role forOthers) {
    ConnectionStatus connection =
        management.clients().connections().stream()
            .filter(each -> each.name().equals(request.path("connection")))
            .findFirst()
            .orElseThrow(() -> NOT_FOUND.because("no such connection"));
    requireOwn(request, connection.user(), forOthers);
    return connection;
  }

  private void close(Request request, Predicate<ConnectionStatus> chosen) {
    management.clients().close(chosen, request.header("x-reason", "Closed via management plugin"));
  }

  private Object channels(Request request, Predicate<ConnectionStatus> chosen) {
    return Listing.of(
        request,
        management.clients().channels().stream()
            .filter(each -> chosen.test(each.connection()))
            .filter(each -> Reach.sees(request.caller(), each.connection()))
            .toList(),
        channel -> ClientJson.channel(channel, rates));
  }

  private Fields channel(Request request) {
    ChannelReport channel =
        management.clients().channels().stream()
            .filter(each -> each.name().equals(request.path("channel")))
            .findFirst()
            .orElseThrow(() -> NOT_FOUND.because("no such channel"));
    requireOwn(request, channel.connection().user(), MONITORING);
    List<Fields> consumers =
        management
            .clients()
            .consumers(Management.OPERATOR, channel.connection().virtualHost(), null)
            .stream()
            .filter(each -> each.channel() != null && each.channel().name().equals(channel.name()))
            .map(ClientJson::consumer)
            .toList();
    return Listing.one(
        request, ClientJson.channel(channel, rates).and("consumer_details", consumers));
  }

  private Object consumers(Request request) {
    List<ConsumerReport> consumers =
        management
            .clients()
            .consumers(
                Reach.everywhereFor(MONITORING, request.caller()),
                request.optionalPath("vhost"),
                null);
    return Listing.of(request, consumers, ClientJson::consumer);
  }

  private Fields json(ConnectionStatus connection) {
    return ClientJson.connection(connection, rates);
  }
}
