package io.warren.broker.management.definitions;

import io.warren.broker.security.Permissions;
import io.warren.broker.security.User;
import java.util.List;
import java.util.Map;

/** A user's permissions in a virtual host. */
public record Grant(String user, String virtualHost, Permissions permissions) {
  /** By virtual host. */
  public static List<Grant> allOf(User user) {
    return user.permissions().entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .map(each -> new Grant(user.name(), each.getKey(), each.getValue()))
        .toList();
  }
}
