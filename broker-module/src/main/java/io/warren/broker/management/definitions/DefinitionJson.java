package io.warren.broker.management.definitions;

import io.warren.broker.management.json.Fields;
import io.warren.broker.management.json.JsonObject;
import io.warren.broker.security.NamePattern;
import io.warren.broker.security.PasswordHash;
import io.warren.broker.security.PasswordHash.Algorithm;
import io.warren.broker.security.Permissions;
import io.warren.broker.security.User;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.BindingDefinition.Target;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of each kind of definition, the same in a file, in the API and in the catalog. */
public final class DefinitionJson {
  private DefinitionJson() {}

  /** The password that a user's JSON gives, in plain or hashed; null if it gives none. */
  public static @Nullable PasswordHash password(JsonObject json) {
    if (json.has("password") && !json.text("password_hash", "").isEmpty()) {
      throw json.expected("password", "left out when there is a password_hash");
    } else if (json.has("password")) {
      return PasswordHash.of(json.text("password"));
    } else if (!json.has("password_hash")) {
      return null;
    }
    String hash = json.text("password_hash");
    // RabbitMQ before 3.6 named no algorithm, and used MD5, which gives 28 characters.
    Algorithm unnamed = hash.length() == 28 ? Algorithm.RABBIT_MD5 : Algorithm.RABBIT_SHA256;
    return new PasswordHash(
        Algorithm.labelled(json.text("hashing_algorithm", unnamed.label())), hash);
  }

  public static User user(JsonObject json) {
    PasswordHash password = password(json);
    return new User(
        json.name("name"),
        password == null ? PasswordHash.NONE : password,
        json.words("tags"),
        Map.of());
  }

  public static Fields write(User user) {
    return Fields.of("name", user.name())
        .and("password_hash", user.password().base64())
        .and("hashing_algorithm", user.password().algorithm().label())
        .and("tags", user.tags())
        .and("limits", Map.of());
  }

  public static Permissions permissions(JsonObject json) {
    return Permissions.of(json.text("configure"), json.text("write"), json.text("read"));
  }

  public static Grant grant(JsonObject json) {
    return new Grant(json.name("user"), json.name("vhost"), permissions(json));
  }

  public static Fields write(Grant grant) {
    return Fields.of("user", grant.user())
        .and("vhost", grant.virtualHost())
        .and("configure", grant.permissions().configure().toString())
        .and("write", grant.permissions().write().toString())
        .and("read", grant.permissions().read().toString());
  }

  /** RabbitMQ's versions put the details beside the name, under {@code metadata}, or both. */
  public static VirtualHostDefinition virtualHost(String name, JsonObject json) {
    JsonObject metadata = json.object("metadata");
    JsonObject typed = json.has("default_queue_type") ? json : metadata;
    String queueType = typed.oneOf("default_queue_type", "classic", "quorum", "undefined");
    return new VirtualHostDefinition(
        name,
        json.text("description", metadata.text("description", "")),
        (json.has("tags") ? json : metadata).words("tags"),
        queueType.equals("undefined") ? "classic" : queueType);
  }

  public static Fields write(VirtualHostDefinition host) {
    Fields metadata =
        Fields.of("description", host.description())
            .and("tags", host.tags())
            .and("default_queue_type", host.defaultQueueType());
    return Fields.of("name", host.name()).andAll(metadata).and("metadata", metadata);
  }

  public static Policy policy(String name, JsonObject json) {
    json.require("definition", "an object");
    return new Policy(
        name,
        new NamePattern(json.text("pattern")),
        Policy.Scope.labelled(json.text("apply-to", "all")),
        (int) json.number("priority", Integer.MIN_VALUE, Integer.MAX_VALUE, 0),
        json.table("definition"));
  }

  public static Fields write(Policy policy) {
    return Fields.of("name", policy.name())
        .and("pattern", policy.pattern().toString())
        .and("apply-to", policy.scope().label())
        .and("definition", policy.definition())
        .and("priority", policy.priority());
  }

  public static ExchangeDefinition exchange(String name, JsonObject json, boolean durable) {
    return new ExchangeDefinition(
        name,
        json.shortText("type", "direct"),
        json.flag("durable", durable),
        json.flag("auto_delete", false),
        json.flag("internal", false),
        json.table("arguments"));
  }

  public static Fields write(ExchangeDefinition exchange) {
    return Fields.of("name", exchange.name())
        .and("type", exchange.type())
        .and("durable", exchange.durable())
        .and("auto_delete", exchange.autoDelete())
        .and("internal", exchange.internal())
        .and("arguments", exchange.arguments());
  }

  public static QueueDefinition queue(String name, JsonObject json, boolean durable) {
    var arguments = json.table("arguments");
    String type = json.text("type", "classic");
    if (!type.equals("classic") && arguments.get("x-queue-type") == null) {
      arguments = arguments.with("x-queue-type", type);
    }
    return new QueueDefinition(
        name, json.flag("durable", durable), false, json.flag("auto_delete", false), arguments);
  }

  public static Fields write(QueueDefinition queue) {
    return Fields.of("name", queue.name())
        .and("durable", queue.durable())
        .and("auto_delete", queue.autoDelete())
        .and("arguments", queue.arguments());
  }

  public static BindingDefinition binding(
      String source, Target target, String destination, JsonObject json) {
    return new BindingDefinition(
        source, target, destination, json.shortText("routing_key", ""), json.table("arguments"));
  }

  static BindingDefinition binding(JsonObject json) {
    boolean toQueue = json.oneOf("destination_type", "queue", "exchange").equals("queue");
    return binding(
        json.shortText("source"),
        toQueue ? Target.QUEUE : Target.EXCHANGE,
        json.name("destination"),
        json);
  }

  public static Fields write(BindingDefinition binding) {
    return Fields.of("source", binding.source())
        .and("destination", binding.destination())
        .and("destination_type", binding.target().name().toLowerCase(Locale.ROOT))
        .and("routing_key", binding.key())
        .and("arguments", binding.arguments());
  }
}
