package io.warren.broker.management.api;

import static io.warren.broker.management.api.QueueRoutes.QUEUE;
import static io.warren.broker.management.api.RoutingRoutes.EXCHANGE;
import static io.warren.broker.security.Role.MANAGEMENT;
import static java.util.stream.Collectors.toSet;

import io.warren.broker.engine.QueueTools.Hop;
import io.warren.broker.engine.queue.Place;
import io.warren.broker.error.BrokerException;
import io.warren.broker.management.Management;
import io.warren.broker.management.MessageId;
import io.warren.broker.management.Messages;
import io.warren.broker.management.Messages.Disposal;
import io.warren.broker.management.Messages.Moved;
import io.warren.broker.management.Messages.Published;
import io.warren.broker.management.Selection;
import io.warren.broker.management.http.Request;
import io.warren.broker.management.http.Response;
import io.warren.broker.management.http.Routes;
import io.warren.broker.management.json.Fields;
import io.warren.broker.management.json.JsonObject;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import io.warren.broker.settings.Settings;
import java.util.List;

/** Publishes, gets, browses, moves and purges messages. */
record MessageRoutes(Management management) {
  private static final int ENVELOPE_BYTES = 1 << 20;

  void addTo(Routes routes) {
    routes.add("POST " + EXCHANGE + "/publish", MANAGEMENT, maxPublishBytes(), this::publish);
    routes.add(
        "POST " + EXCHANGE + "/publish-batch", MANAGEMENT, maxPublishBytes(), this::publishBatch);
    routes.add("POST " + EXCHANGE + "/route", MANAGEMENT, this::route);
    routes.add("POST " + QUEUE + "/get", MANAGEMENT, this::get);
    routes.get(QUEUE + "/messages", MANAGEMENT, this::browse);
    routes.add("POST " + QUEUE + "/move", MANAGEMENT, this::move);
    routes.add("POST " + QUEUE + "/replay", MANAGEMENT, this::replay);
    routes.add("POST " + QUEUE + "/discard", MANAGEMENT, this::discard);
    routes.add("DELETE " + QUEUE + "/contents", MANAGEMENT, this::purge);
    routes.act(
        "PUT " + QUEUE + "/pause", MANAGEMENT, r -> messages(r).pause(r.path("queue"), true));
    routes.act(
        "DELETE " + QUEUE + "/pause", MANAGEMENT, r -> messages(r).pause(r.path("queue"), false));
  }

  /** On its way from JSON to bytes a payload is copied several times. */
  private int maxPublishBytes() {
    long inBase64 = management.settings().get(Settings.MAX_MESSAGE_SIZE) * 4 / 3;
    long affordable = management.settings().get(Settings.MEMORY_BUDGET) / 4;
    return (int) Math.min(inBase64 + ENVELOPE_BYTES, affordable);
  }

  private Messages messages(Request request) {
    return management.messages(request.caller().access(), request.path("vhost"));
  }

  private Response publish(Request request) {
    Message message = MessageJson.read(RoutingRoutes.exchangeOf(request), request.json());
    return Response.json(Fields.of("routed", messages(request).publish(message)));
  }

  private Response publishBatch(Request request) {
    JsonObject json = request.json().require("payloads", "an array of strings");
    List<Message> batch =
        MessageJson.read(RoutingRoutes.exchangeOf(request), json, json.texts("payloads"));
    Published outcome = messages(request).publish(batch);
    BrokerException refusal = outcome.refusal();
    if (refusal != null && outcome.count() == 0) {
      throw refusal;
    }
    return Response.json(
        Fields.of("published", outcome.count())
            .andIfPresent("refused", refusal == null ? null : refusal.getMessage()));
  }

  private Response route(Request request) {
    JsonObject json = request.json();
    Message message =
        new Message(
            RoutingRoutes.exchangeOf(request),
            json.shortText("routing_key", ""),
            MessageProperties.NONE.with(Property.HEADERS, json.table("headers")),
            new byte[0]);
    List<Hop> hops = messages(request).route(message);
    return Response.json(
        Fields.of(
                "queues",
                hops.stream().filter(Hop::toQueue).map(Hop::destination).distinct().toList())
            .and("hops", hops.stream().map(MessageRoutes::json).toList()));
  }

  private static Fields json(Hop hop) {
    return Fields.of("source", hop.source())
        .and("destination", hop.destination())
        .and("destination_type", hop.toQueue() ? "queue" : "exchange");
  }

  private Response get(Request request) {
    JsonObject json = request.json().require("ackmode", "ack_requeue_true or another mode");
    MessageJson format = MessageJson.askedBy(json);
    Disposal disposal =
        switch (json.oneOf(
            "ackmode",
            "ack_requeue_true",
            "reject_requeue_true",
            "ack_requeue_false",
            "reject_requeue_false")) {
          case "ack_requeue_false" -> Disposal.ACKNOWLEDGE;
          case "reject_requeue_false" -> Disposal.REJECT;
          default -> Disposal.REQUEUE;
        };
    return Response.json(
        messages(request)
            .get(request.path("queue"), json.number("count", 0, Long.MAX_VALUE, 1), disposal)
            .stream()
            .map(
                got ->
                    format
                        .write(got.delivery().message())
                        .and("redelivered", got.delivery().redelivered())
                        .and("message_count", got.remaining()))
            .toList());
  }

  private List<Fields> browse(Request request) {
    JsonObject query = request.query();
    MessageJson format = MessageJson.askedBy(query);
    return messages(request)
        .browse(
            request.path("queue"),
            start(query),
            query.number("offset", 0, Long.MAX_VALUE, 0),
            query.number("count", 1, Long.MAX_VALUE, 20))
        .stream()
        .map(
            each ->
                format
                    .write(each.browsed().message())
                    .and("id", each.id().toString())
                    .and("redelivered", each.browsed().redelivered())
                    .and("failures", each.browsed().failures()))
        .toList();
  }

  private Response move(Request request) {
    JsonObject json = request.json();
    return outcome(
        "moved",
        messages(request).move(request.path("queue"), json.name("destination"), selection(json)));
  }

  private Response replay(Request request) {
    return outcome(
        "replayed", messages(request).replay(request.path("queue"), selection(request.json())));
  }

  /** Without ids it would be a purge, which has a path of its own. */
  private Response discard(Request request) {
    JsonObject json = request.json();
    json.allowOnly(List.of("ids"));
    json.require("ids", "the ids of browsed messages");
    return Response.json(
        Fields.of("discarded", messages(request).discard(request.path("queue"), selection(json))));
  }

  private static Place start(JsonObject options) {
    return options.has("after")
        ? MessageId.parse(options.text("after")).place().next()
        : Place.FIRST;
  }

  /** A misspelt field is refused, as ignoring it would choose every message. */
  private static Selection selection(JsonObject json) {
    json.allowOnly(List.of("destination", "count", "ids", "queue", "after"));
    return new Selection(
        json.number("count", 0, Long.MAX_VALUE, Long.MAX_VALUE),
        json.has("ids") ? json.words("ids").stream().map(MessageId::parse).collect(toSet()) : null,
        json.has("queue") ? json.name("queue") : null,
        start(json));
  }

  private static Response outcome(String verb, Moved moved) {
    Fields outcome = Fields.of(verb, moved.moved()).and("skipped", moved.skipped());
    return Response.json(
        moved.last() == null ? outcome : outcome.and("last", moved.last().toString()));
  }

  private Response purge(Request request) {
    return Response.NO_CONTENT.withHeader(
        "X-Message-Count", messages(request).purge(request.path("queue")));
  }
}
