package io.warren.broker.management.definitions;

import io.warren.broker.management.json.Json;
import io.warren.broker.management.json.JsonObject;
import io.warren.broker.message.FieldValue;
import io.warren.broker.security.User;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.BindingDefinition.Target;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a definitions file, and sets aside what Warren does not support. */
public final class DefinitionsReader {
  public static final int MAX_BYTES = 32 << 20;

  private static final List<String> SECTIONS =
      List.of("users", "vhosts", "permissions", "policies", "exchanges", "queues", "bindings");
  private static final List<String> FOREIGN_SECTIONS =
      List.of("topic_permissions", "parameters", "global_parameters", "limits");

  /** These identify the cluster that the file came from, and mean nothing elsewhere. */
  private static final Set<String> CLUSTER_PARAMETERS =
      Set.of(
          "cluster_name", "cluster_tags", "internal_cluster_id", "imported_definition_hash_value");

  public static final List<String> EXCHANGE_TYPES =
      List.of("direct", "fanout", "topic", "headers", "x-delayed-message", "x-consistent-hash");

  private record Endpoint(String virtualHost, Target kind, String name) {}

  private final JsonObject file;
  private final @Nullable String onlyHost;
  private final Problems problems = new Problems();
  private final List<String> unsupported = new ArrayList<>();
  private final Set<Endpoint> leftOut = new HashSet<>();

  private DefinitionsReader(JsonObject file, @Nullable String onlyHost) {
    this.file = file;
    this.onlyHost = onlyHost;
  }

  /**
   * Reads a whole broker's file, or else one virtual host's.
   *
   * @throws IllegalArgumentException naming everything that is wrong with it
   */
  public static Definitions read(byte[] text, @Nullable String onlyHost) {
    return new DefinitionsReader(Json.parseFile(text), onlyHost).read();
  }

  private Definitions read() {
    if (SECTIONS.stream().noneMatch(file::has)) {
      problems.add("this is no definitions file: it has none of " + SECTIONS);
    }
    problems.check("", this::noteForeignSections);
    Definitions definitions =
        new Definitions(
            global("users", this::user),
            global("vhosts", this::virtualHost),
            global("permissions", DefinitionJson::grant),
            hosted("policies", this::policy),
            hosted("exchanges", this::exchange),
            hosted("queues", this::queue),
            hosted("bindings", this::binding),
            unsupported);
    problems.refuse();
    return definitions;
  }

  private void noteForeignSections() {
    for (JsonObject json : file.objects("topic_permissions")) {
      unsupported.add(
          "the topic permissions of user '%s' on exchange '%s'"
              .formatted(json.text("user", ""), json.text("exchange", "")));
    }
    for (JsonObject json : file.objects("parameters")) {
      unsupported.add(json.text("component", "parameter") + " '" + json.text("name", "") + "'");
    }
    for (JsonObject json : file.objects("global_parameters")) {
      if (!CLUSTER_PARAMETERS.contains(json.text("name"))) {
        unsupported.add("the global parameter '" + json.text("name") + "'");
      }
    }
    noteLimits(file, "the virtual host");
    for (String name : file.names()) {
      boolean known = SECTIONS.contains(name) || FOREIGN_SECTIONS.contains(name);
      if (!known && file.holdsObjects(name)) {
        unsupported.add("the section '" + name + "'");
      }
    }
  }

  private void noteLimits(JsonObject json, String owner) {
    if (!json.lacks("limits")) {
      unsupported.add("the limits of " + owner);
    }
  }

  private User user(JsonObject json) {
    User user = DefinitionJson.user(json);
    noteLimits(json, "user '" + user.name() + "'");
    return user;
  }

  private VirtualHostDefinition virtualHost(JsonObject json) {
    noteLimits(json, "vhost '" + json.name("name") + "'");
    return DefinitionJson.virtualHost(json.name("name"), json);
  }

  private Policy policy(JsonObject json) {
    Policy policy = DefinitionJson.policy(json.name("name"), json);
    for (String key : policy.unsupportedKeys()) {
      unsupported.add("the key '" + key + "' of policy " + describe(policy.name(), json));
    }
    return policy.withoutUnsupportedKeys();
  }

  private @Nullable ExchangeDefinition exchange(JsonObject json) {
    String name = json.shortText("name");
    if (name.isEmpty() || name.startsWith("amq.rabbitmq.")) {
      return null; // Built in, yet present in old exports.
    }
    String type = json.text("type");
    if (!EXCHANGE_TYPES.contains(type)) {
      leaveOut(json, Target.EXCHANGE, "the " + type + " exchange ");
      return null;
    }
    return DefinitionJson.exchange(json.name("name"), json, true);
  }

  private @Nullable QueueDefinition queue(JsonObject json) {
    QueueDefinition queue = DefinitionJson.queue(json.name("name"), json, true);
    if (FieldValue.of("stream").equals(queue.arguments().get("x-queue-type"))) {
      leaveOut(json, Target.QUEUE, "the stream ");
      return null;
    } else if (queue.name().startsWith("amq.")) {
      leaveOut(json, Target.QUEUE, "the server-named queue ");
      return null;
    }
    return queue;
  }

  private void leaveOut(JsonObject json, Target kind, String what) {
    leftOut.add(new Endpoint(hostOf(json), kind, json.text("name")));
    unsupported.add(what + describe(json.text("name"), json) + ", with its bindings");
  }

  private @Nullable BindingDefinition binding(JsonObject json) {
    BindingDefinition binding = DefinitionJson.binding(json);
    String host = hostOf(json);
    if (binding.source().startsWith("amq.rabbitmq.") && !binding.source().endsWith(".trace")) {
      unsupported.add("the binding from " + describe(binding.source(), json));
      return null;
    }
    boolean implied = binding.source().isEmpty() && binding.key().equals(binding.destination());
    return implied
            || leftOut.contains(new Endpoint(host, Target.EXCHANGE, binding.source()))
            || leftOut.contains(new Endpoint(host, binding.target(), binding.destination()))
        ? null
        : binding;
  }

  private String describe(String name, JsonObject json) {
    return "'" + name + "' in vhost '" + hostOf(json) + "'";
  }

  private String hostOf(JsonObject json) {
    return onlyHost == null ? json.name("vhost") : onlyHost;
  }

  private <T> List<T> global(String section, Function<JsonObject, @Nullable T> reader) {
    if (onlyHost != null && !file.lacks(section)) {
      unsupported.add("the " + section + " section in an import into one virtual host");
      return List.of();
    }
    return each(section, reader);
  }

  private <T> List<Hosted<T>> hosted(String section, Function<JsonObject, @Nullable T> reader) {
    return each(
        section,
        json -> {
          T item = reader.apply(json);
          return item == null ? null : new Hosted<>(hostOf(json), item);
        });
  }

  private <T> List<T> each(String section, Function<JsonObject, @Nullable T> reader) {
    List<JsonObject> objects = new ArrayList<>();
    problems.check("", () -> objects.addAll(file.objects(section)));
    List<T> items = new ArrayList<>();
    for (JsonObject json : objects) {
      problems.check(
          "",
          () -> {
            T item = json.located(() -> reader.apply(json));
            if (item != null) {
              items.add(item);
            }
          });
    }
    return items;
  }
}
