package io.warren.broker.management.http;

import io.warren.broker.security.Role;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One line of the routing table.
 *
 * @param path its segments, where {@code {name}} stands for any
 * @param role what the caller must have; null if no login is needed
 */
public record Route(
    String method,
    List<String> path,
    @Nullable Role role,
    int maxBodyBytes,
    Function<Request, Response> handler) {

  /** The values of the variables if the path fits, or else null. */
  @Nullable Map<String, String> match(List<String> segments) {
    if (segments.size() != path.size()) {
      return null;
    }
    Map<String, String> variables = new HashMap<>();
    for (int i = 0; i < path.size(); i++) {
      String wanted = path.get(i);
      if (wanted.startsWith("{")) {
        variables.put(wanted.substring(1, wanted.length() - 1), segments.get(i));
      } else if (!wanted.equals(segments.get(i))) {
        return null;
      }
    }
    return variables;
  }

  @Override
  public String toString() {
    return method + " /" + String.join("/", path);
  }
}
