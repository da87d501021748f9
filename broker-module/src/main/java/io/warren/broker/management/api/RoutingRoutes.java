package io.warren.broker.management.api;

import static io.warren.broker.error.ReplyCode.NOT_FOUND;
import static io.warren.broker.security.Role.MANAGEMENT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.management.Declarer;
import io.warren.broker.management.ExchangeReport;
import io.warren.broker.management.Inventory;
import io.warren.broker.management.Management;
import io.warren.broker.management.definitions.DefinitionJson;
import io.warren.broker.management.definitions.Hosted;
import io.warren.broker.management.definitions.Policy;
import io.warren.broker.management.http.Request;
import io.warren.broker.management.http.Response;
import io.warren.broker.management.http.Routes;
import io.warren.broker.management.json.Fields;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.BindingDefinition.Target;
import java.net.URLEncoder;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** Exchanges and bindings. */
record RoutingRoutes(Management management) {
  static final String EXCHANGE = "/api/exchanges/{vhost}/{exchange}";
  private static final String BETWEEN = "/api/bindings/{vhost}/e/{exchange}/{kind}/{destination}";

  void addTo(Routes routes) {
    routes.get("/api/exchanges[/{vhost}]", MANAGEMENT, this::exchanges);
    routes.get(EXCHANGE, MANAGEMENT, this::exchange);
    routes.add("PUT " + EXCHANGE, MANAGEMENT, this::declare);
    routes.act("DELETE " + EXCHANGE, MANAGEMENT, this::delete);

    list(routes, "/api/bindings[/{vhost}]", r -> inventory(r).bindings(r.optionalPath("vhost")));
    list(
        routes,
        EXCHANGE + "/bindings/source",
        r -> inventory(r).bindingsFrom(r.path("vhost"), exchangeOf(r)));
    list(
        routes,
        EXCHANGE + "/bindings/destination",
        r -> inventory(r).bindingsTo(r.path("vhost"), Target.EXCHANGE, exchangeOf(r)));
    list(
        routes,
        QueueRoutes.QUEUE + "/bindings",
        r -> inventory(r).bindingsTo(r.path("vhost"), Target.QUEUE, r.path("queue")));
    list(routes, BETWEEN, this::between);
    routes.add("POST " + BETWEEN, MANAGEMENT, this::bind);
    routes.get(BETWEEN + "/{key}", MANAGEMENT, request -> json(binding(request)));
    routes.act(
        "DELETE " + BETWEEN + "/{key}", MANAGEMENT, r -> declarer(r).unbind(binding(r).item()));
  }

  private static void list(
      Routes routes, String path, Function<Request, List<Hosted<BindingDefinition>>> finder) {
    routes.get(path, MANAGEMENT, r -> Listing.of(r, finder.apply(r), RoutingRoutes::json));
  }

  /** A path cannot well hold the default exchange's empty name. */
  static String exchangeOf(Request request) {
    String name = request.path("exchange");
    return name.equals("amq.default") ? "" : name;
  }

  private Inventory inventory(Request request) {
    return management.inventory(request.caller().access());
  }

  private Declarer declarer(Request request) {
    return management.declarer(request.caller().access(), request.path("vhost"));
  }

  private Object exchanges(Request request) {
    Inventory inventory = inventory(request);
    return Listing.of(
        request, inventory.exchanges(request.optionalPath("vhost")), each -> json(inventory, each));
  }

  private Fields exchange(Request request) {
    Inventory inventory = inventory(request);
    return Listing.one(
        request, json(inventory, inventory.exchange(request.path("vhost"), exchangeOf(request))));
  }

  private Response declare(Request request) {
    return Response.created(
        declarer(request)
            .declare(DefinitionJson.exchange(request.newName("exchange"), request.json(), false)));
  }

  private void delete(Request request) {
    declarer(request).deleteExchange(exchangeOf(request), request.query().flag("if-unused", false));
  }

  private static Fields json(Inventory inventory, ExchangeReport exchange) {
    Policy policy = inventory.policyOf(exchange);
    FieldTable own = exchange.definition().arguments();
    return DefinitionJson.write(exchange.definition())
        .and("vhost", exchange.virtualHost())
        .andIfPresent("policy", policy == null ? null : policy.name())
        .and("effective_arguments", policy == null ? own : policy.exchangeArguments().withAll(own))
        .and("messages_delayed", exchange.delayed());
  }

  private static Target kindOf(Request request) {
    return request.variables().oneOf("kind", "q", "e").equals("q") ? Target.QUEUE : Target.EXCHANGE;
  }

  private List<Hosted<BindingDefinition>> between(Request request) {
    return inventory(request)
        .bindingsTo(request.path("vhost"), kindOf(request), request.path("destination"))
        .stream()
        .filter(each -> each.item().source().equals(exchangeOf(request)))
        .toList();
  }

  private Response bind(Request request) {
    BindingDefinition binding =
        DefinitionJson.binding(
            exchangeOf(request), kindOf(request), request.newName("destination"), request.json());
    declarer(request).bind(binding);
    return Response.CREATED.withHeader(
        "Location", segment(binding.destination()) + "/" + segment(propertiesKey(binding)));
  }

  private static String segment(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Tools also give the bare routing key of a binding that has no arguments. */
  private Hosted<BindingDefinition> binding(Request request) {
    String key = request.path("key");
    List<Hosted<BindingDefinition>> candidates = between(request);
    return candidates.stream()
        .filter(each -> propertiesKey(each.item()).equals(key))
        .findFirst()
        .or(
            () ->
                candidates.stream()
                    .filter(
                        each -> each.item().arguments().isEmpty() && each.item().key().equals(key))
                    .findFirst())
        .orElseThrow(() -> NOT_FOUND.because("no such binding"));
  }

  /** Tells apart the bindings between two ends: the key, and a digest of any arguments. */
  private static String propertiesKey(BindingDefinition binding) {
    String key = URLEncoder.encode(binding.key(), UTF_8).replace("*", "%2A");
    if (binding.arguments().isEmpty()) {
      return key.isEmpty() ? "~" : key;
    }
    return key + "~" + UUID.nameUUIDFromBytes(binding.arguments().wire());
  }

  private static Fields json(Hosted<BindingDefinition> binding) {
    return DefinitionJson.write(binding.item())
        .and("vhost", binding.virtualHost())
        .and("properties_key", propertiesKey(binding.item()));
  }
}
