package io.warren.broker.management;

import static io.warren.broker.error.ReplyCode.NOT_FOUND;

import io.warren.broker.engine.VirtualHost;
import io.warren.broker.management.definitions.Grant;
import io.warren.broker.management.definitions.Hosted;
import io.warren.broker.management.definitions.Policy;
import io.warren.broker.management.definitions.VirtualHostDefinition;
import io.warren.broker.security.PasswordHash;
import io.warren.broker.security.Permissions;
import io.warren.broker.security.User;
import io.warren.broker.session.Access;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Users, permissions, virtual hosts and policies. Each put says whether the thing is new. */
public final class Administration {
  private final EngineCalls calls;
  private final Registry registry;

  Administration(EngineCalls calls, Registry registry) {
    this.calls = calls;
    this.registry = registry;
  }

  public List<User> users() {
    return registry.users.list();
  }

  public User user(String name) {
    return calls.ask(() -> registry.user(name));
  }

  /** With no password, an existing user keeps theirs and a new one has none. */
  public boolean putUser(String name, @Nullable PasswordHash password, List<String> tags) {
    return calls.change(
        () -> {
          User old = registry.users.find(name);
          PasswordHash kept = old == null ? PasswordHash.NONE : old.password();
          registry.defineUser(
              new User(name, Objects.requireNonNullElse(password, kept), tags, Map.of()));
          return old == null;
        });
  }

  public void deleteUser(String name) {
    calls.run(() -> registry.deleteUser(name));
  }

  /** Passes over names that are not users. */
  public void deleteUsers(List<String> names) {
    calls.run(
        () -> {
          for (String name : names) {
            if (registry.users.find(name) != null) {
              registry.deleteUser(name);
            }
          }
        });
  }

  public List<Grant> grants() {
    return users().stream().flatMap(user -> Grant.allOf(user).stream()).toList();
  }

  public Grant grant(String user, String virtualHost) {
    Permissions permissions = user(user).permissions().get(virtualHost);
    if (permissions == null) {
      throw NOT_FOUND.because("user '" + user + "' has no permissions in '" + virtualHost + "'");
    }
    return new Grant(user, virtualHost, permissions);
  }

  public boolean putGrant(Grant grant) {
    return calls.change(
        () -> {
          User user = registry.users.find(grant.user());
          if (user == null || !calls.engine.virtualHosts().containsKey(grant.virtualHost())) {
            throw new IllegalArgumentException(
                user == null
                    ? "no user '" + grant.user() + "'"
                    : "no vhost '" + grant.virtualHost() + "'");
          }
          registry.grant(List.of(grant));
          return !user.permissions().containsKey(grant.virtualHost());
        });
  }

  public void deleteGrant(String user, String virtualHost) {
    Grant grant = grant(user, virtualHost);
    calls.run(() -> registry.revoke(grant.user(), grant.virtualHost()));
  }

  /** The named virtual host, or with no name all that the user may enter. */
  public List<VirtualHostDefinition> virtualHosts(Access access, @Nullable String name) {
    return rules(access, name).stream().map(HostRules::definition).toList();
  }

  private List<HostRules> rules(Access access, @Nullable String virtualHost) {
    return calls.ask(
        () ->
            calls.hosts(access, virtualHost).stream()
                .map(host -> registry.rules().of(host.name()))
                .toList());
  }

  /** As in RabbitMQ, whoever creates a virtual host gets every permission in it. */
  public boolean putVirtualHost(VirtualHostDefinition definition, String creator) {
    return calls.change(
        () -> {
          boolean created = registry.defineHost(definition);
          if (created && registry.users.find(creator) != null) {
            registry.grant(List.of(new Grant(creator, definition.name(), Permissions.ALL)));
          }
          return created;
        });
  }

  public void deleteVirtualHost(String name) {
    calls.run(() -> registry.deleteHost(calls.host(name).name()));
  }

  public List<Hosted<Policy>> policies(Access access, @Nullable String virtualHost) {
    return rules(access, virtualHost).stream()
        .flatMap(
            host ->
                host.policies().stream().map(each -> new Hosted<>(host.definition().name(), each)))
        .toList();
  }

  public Hosted<Policy> policy(Access access, String virtualHost, String name) {
    return policies(access, virtualHost).stream()
        .filter(each -> each.item().name().equals(name))
        .findFirst()
        .orElseThrow(() -> NOT_FOUND.because("no policy '" + name + "'"));
  }

  public boolean putPolicy(Access access, String virtualHost, Policy policy) {
    policy.check();
    return calls.change(
        () -> {
          VirtualHost host = calls.host(access, virtualHost);
          List<Policy> before = registry.rules().of(host.name()).policies();
          registry.putPolicies(host.name(), List.of(policy));
          return before.stream().noneMatch(each -> each.name().equals(policy.name()));
        });
  }

  public void deletePolicy(Access access, String virtualHost, String name) {
    Policy policy = policy(access, virtualHost, name).item();
    calls.run(
        () -> registry.changeHost(calls.host(virtualHost).name(), old -> old.without(policy)));
  }
}
