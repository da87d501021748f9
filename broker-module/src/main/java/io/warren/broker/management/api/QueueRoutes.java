package io.warren.broker.management.api;

import static io.warren.broker.security.Role.MANAGEMENT;

import io.warren.broker.engine.queue.QueueSettings;
import io.warren.broker.management.ConsumerReport;
import io.warren.broker.management.Declarer;
import io.warren.broker.management.Inventory;
import io.warren.broker.management.Management;
import io.warren.broker.management.Node;
import io.warren.broker.management.QueueReport;
import io.warren.broker.management.definitions.DefinitionJson;
import io.warren.broker.management.definitions.Policy;
import io.warren.broker.management.http.Request;
import io.warren.broker.management.http.Response;
import io.warren.broker.management.http.Routes;
import io.warren.broker.management.json.Fields;
import io.warren.broker.management.json.JsonObject;
import io.warren.broker.message.FieldTable;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists, declares and deletes queues. */
record QueueRoutes(Management management, Rates rates) {
  static final String QUEUE = "/api/queues/{vhost}/{queue}";

  void addTo(Routes routes) {
    routes.get("/api/queues/detailed", MANAGEMENT, this::list);
    routes.get("/api/queues[/{vhost}]", MANAGEMENT, this::list);
    routes.get(QUEUE, MANAGEMENT, this::one);
    routes.add("PUT " + QUEUE, MANAGEMENT, this::declare);
    routes.act("DELETE " + QUEUE, MANAGEMENT, this::delete);
  }

  private Object list(Request request) {
    Inventory inventory = management.inventory(request.caller().access());
    return Listing.of(
        request,
        inventory.queues(request.optionalPath("vhost")),
        queue -> json(queue, inventory.policyOf(queue)));
  }

  private Fields one(Request request) {
    Inventory inventory = management.inventory(request.caller().access());
    QueueReport queue = inventory.queue(request.path("vhost"), request.path("queue"));
    List<ConsumerReport> consumers =
        management
            .clients()
            .consumers(request.caller().access(), queue.virtualHost(), queue.name());
    return Listing.one(
        request,
        json(queue, inventory.policyOf(queue))
            .and("exclusive_consumer_tag", tagOf(consumers, c -> c.subscription().exclusive()))
            .and(
                "single_active_consumer_tag",
                tagOf(consumers, c -> c.active() && queue.settings().singleActiveConsumer()))
            .and("consumer_details", consumers.stream().map(ClientJson::consumer).toList()));
  }

  private static @Nullable String tagOf(
      List<ConsumerReport> consumers, Predicate<ConsumerReport> chosen) {
    return consumers.stream()
        .filter(chosen)
        .map(c -> c.subscription().tag())
        .findAny()
        .orElse(null);
  }

  private Response declare(Request request) {
    return Response.created(
        declarer(request)
            .declare(DefinitionJson.queue(request.newName("queue"), request.json(), false)));
  }

  private void delete(Request request) {
    JsonObject query = request.query();
    declarer(request)
        .deleteQueue(
            request.path("queue"), query.flag("if-unused", false), query.flag("if-empty", false));
  }

  private Declarer declarer(Request request) {
    return management.declarer(request.caller().access(), request.path("vhost"));
  }

  private Fields json(QueueReport queue, @Nullable Policy policy) {
    Object subject = List.of("queue", queue.virtualHost(), queue.name());
    return DefinitionJson.write(queue.typedDefinition())
        .and("vhost", queue.virtualHost())
        .and("node", Node.NAME)
        .and("type", queue.settings().type())
        .and("state", "running")
        .and("exclusive", queue.definition().exclusive())
        .and("consumers", queue.consumers())
        .andIfPresent("policy", policy == null ? null : policy.name())
        .and("effective_policy_definition", policy == null ? Map.of() : policy.definition())
        .and("effective_arguments", effectiveArguments(queue, policy))
        .and("paused", queue.paused())
        .and("parking", queue.holdsParkedMessages())
        .andAll(Figures.depth(rates, subject, queue.depth()))
        .and("message_stats", Figures.stats(rates, subject, queue.traffic()));
  }

  /** A queue's own arguments win over its policy's, except where the engine took a lower limit. */
  private static FieldTable effectiveArguments(QueueReport queue, @Nullable Policy policy) {
    FieldTable own = queue.definition().arguments();
    if (policy == null) {
      return own;
    }
    QueueSettings settings = queue.settings();
    Fields limits =
        Fields.of("x-message-ttl", settings.messageTtl())
            .and("x-expires", settings.expires())
            .and("x-max-length", settings.maxLength())
            .and("x-max-length-bytes", settings.maxLengthBytes())
            .and("x-delivery-limit", settings.deliveryLimit())
            .and("x-consumer-timeout", settings.consumerTimeout());
    limits.values().removeIf(Long.valueOf(QueueSettings.UNLIMITED)::equals);
    return policy.queueArguments().withAll(own).withAll(FieldTable.of(limits));
  }
}
