package io.warren.broker.management;

import static io.warren.broker.error.ReplyCode.NOT_FOUND;

import io.warren.broker.engine.Catalog;
import io.warren.broker.engine.Engine;
import io.warren.broker.management.definitions.DefinitionJson;
import io.warren.broker.management.definitions.Grant;
import io.warren.broker.management.definitions.Policy;
import io.warren.broker.management.definitions.VirtualHostDefinition;
import io.warren.broker.management.json.Fields;
import io.warren.broker.management.json.JsonObject;
import io.warren.broker.message.FieldTable;
import io.warren.broker.security.Permissions;
import io.warren.broker.security.User;
import io.warren.broker.security.Users;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Keeps users and the rules of virtual hosts in the engine's catalog, and in force. Each is one
 * record, so a crash cannot leave half of one. It belongs to the engine thread.
 */
final class Registry {
  private static final String USERS = "users";
  private static final String HOSTS = "virtual-hosts";

  final Users users;
  private final Engine engine;
  private final Catalog catalog;
  private volatile Rules rules;

  /** Must run in the task that opened the engine, before any queue acts without its policy. */
  Registry(Engine engine, Users users) {
    this.engine = engine;
    this.catalog = engine.catalog();
    this.users = users;
    catalog.section(USERS).values().forEach(table -> users.put(readUser(json(table))));
    Map<String, HostRules> hosts = new TreeMap<>();
    catalog.section(HOSTS).forEach((name, table) -> hosts.put(name, readHost(name, json(table))));
    this.rules = new Rules(hosts);
    engine.applyPolicies(rules);
    // A crash may have come between the deletion of a virtual host and of what refers to it.
    hosts.keySet().stream()
        .filter(name -> !engine.virtualHosts().containsKey(name))
        .forEach(this::forgetHost);
  }

  private static JsonObject json(FieldTable table) {
    return JsonObject.of(table.toJava());
  }

  private static User readUser(JsonObject json) {
    User user = DefinitionJson.user(json);
    for (JsonObject each : json.objects("permissions")) {
      user = user.withPermissions(each.text("vhost"), DefinitionJson.permissions(each));
    }
    return user;
  }

  private static HostRules readHost(String name, JsonObject json) {
    return new HostRules(
        DefinitionJson.virtualHost(name, json),
        json.objects("policies").stream()
            .map(each -> DefinitionJson.policy(each.text("name"), each))
            .toList());
  }

  /** May be called on any thread. */
  Rules rules() {
    return rules;
  }

  User user(String name) {
    User user = users.find(name);
    if (user == null) {
      throw NOT_FOUND.because("no user '" + name + "'");
    }
    return user;
  }

  /** Sets the password and tags. An existing user keeps their permissions. */
  void defineUser(User user) {
    User old = users.find(user.name());
    store(
        old == null
            ? user
            : new User(user.name(), user.password(), user.tags(), old.permissions()));
  }

  /** Writes each user once, however many virtual hosts they are let into. */
  void grant(List<Grant> grants) {
    grants.stream()
        .collect(Collectors.groupingBy(Grant::user))
        .forEach(
            (name, own) -> {
              User user = user(name);
              Map<String, Permissions> permissions = new HashMap<>(user.permissions());
              own.forEach(grant -> permissions.put(grant.virtualHost(), grant.permissions()));
              store(new User(name, user.password(), user.tags(), permissions));
            });
  }

  void revoke(String user, String virtualHost) {
    store(user(user).withPermissions(virtualHost, null));
    engine.evictUnwelcome("the permissions of user '" + user + "' were withdrawn");
  }

  private void store(User user) {
    List<Fields> grants = Grant.allOf(user).stream().map(DefinitionJson::write).toList();
    catalog.put(
        USERS, user.name(), FieldTable.of(DefinitionJson.write(user).and("permissions", grants)));
    users.put(user);
  }

  void deleteUser(String name) {
    catalog.remove(USERS, user(name).name());
    users.remove(name);
    engine.evictUnwelcome("user '" + name + "' was deleted");
  }

  /** Creates the virtual host if need be, and says whether it did. */
  boolean defineHost(VirtualHostDefinition definition) {
    boolean created = engine.addVirtualHost(definition.name());
    changeHost(definition.name(), old -> new HostRules(definition, old.policies()));
    return created;
  }

  void putPolicies(String virtualHost, List<Policy> policies) {
    changeHost(virtualHost, old -> old.with(policies));
  }

  void changeHost(String name, UnaryOperator<HostRules> change) {
    HostRules changed = change.apply(rules.of(name));
    boolean matters = !changed.imposesTheSameAs(rules.of(name));
    List<Fields> policies = changed.policies().stream().map(DefinitionJson::write).toList();
    catalog.put(
        HOSTS,
        name,
        FieldTable.of(DefinitionJson.write(changed.definition()).and("policies", policies)));
    rules = rules.with(name, changed);
    if (matters) {
      engine.applyPolicies(rules);
    }
  }

  void deleteHost(String name) {
    engine.deleteVirtualHost(name);
    forgetHost(name);
  }

  private void forgetHost(String name) {
    users.list().stream()
        .filter(user -> user.permissions().containsKey(name))
        .forEach(user -> revoke(user.name(), name));
    catalog.remove(HOSTS, name);
    rules = rules.with(name, null);
    engine.applyPolicies(rules);
  }
}
