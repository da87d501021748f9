package io.warren.broker.security;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Someone who can log in.
 *
 * @param permissions by virtual host
 */
public record User(
    String name, PasswordHash password, List<String> tags, Map<String, Permissions> permissions) {

  /** The user whose password everybody knows, and who therefore logs in only over loopback. */
  public static final String GUEST = "guest";

  public User {
    tags = List.copyOf(tags);
    permissions = Map.copyOf(permissions);
  }

  public boolean has(Role role) {
    return role.isGivenBy(tags);
  }

  /** This user with other permissions in a virtual host, or with none if they are null. */
  public User withPermissions(String virtualHost, @Nullable Permissions granted) {
    Map<String, Permissions> changed = new HashMap<>(permissions);
    changed.compute(virtualHost, (host, old) -> granted);
    return new User(name, password, tags, changed);
  }
}
