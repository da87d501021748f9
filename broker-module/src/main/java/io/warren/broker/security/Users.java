package io.warren.broker.security;

import io.warren.broker.session.Access;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The users as they are now. Any thread reads them; the engine thread changes them. */
public final class Users {
  private final Map<String, User> byName = new ConcurrentHashMap<>();

  public @Nullable User find(String name) {
    return byName.get(name);
  }

  /** All of them, by name. */
  public List<User> list() {
    return byName.values().stream().sorted(Comparator.comparing(User::name)).toList();
  }

  public void put(User user) {
    byName.put(user.name(), user);
  }

  public void remove(String name) {
    byName.remove(name);
  }

  /** What a user may do. It follows later changes, so a revocation reaches open connections. */
  Access accessOf(String name) {
    return new Access() {
      @Override
      public String user() {
        return name;
      }

      @Override
      public boolean mayImpersonate() {
        User user = find(name);
        return user != null && user.tags().contains("impersonator");
      }

      @Override
      public boolean mayEnter(String virtualHost) {
        return permissionsIn(virtualHost) != null;
      }

      @Override
      public boolean allows(Permission permission, String virtualHost, String resource) {
        Permissions permissions = permissionsIn(virtualHost);
        return permissions != null && permissions.allow(permission, resource);
      }

      private @Nullable Permissions permissionsIn(String virtualHost) {
        User user = find(name);
        return user == null ? null : user.permissions().get(virtualHost);
      }
    };
  }
}
