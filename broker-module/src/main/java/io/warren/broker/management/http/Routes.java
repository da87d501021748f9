package io.warren.broker.management.http;

import io.warren.broker.security.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The routing table. Of two routes that fit a request, the earlier wins. */
public final class Routes {
  private static final int MAX_BODY_BYTES = 1 << 20;

  private final List<Route> routes = new ArrayList<>();

  /** Adds a route whose answer is this value in JSON. */
  public void get(String path, Role role, Function<Request, Object> handler) {
    add("GET " + path, role, request -> Response.json(handler.apply(request)));
  }

  /** Adds a route that answers 204. */
  public void act(String line, Role role, Consumer<Request> action) {
    add(
        line,
        role,
        request -> {
          action.accept(request);
          return Response.NO_CONTENT;
        });
  }

  public void add(String line, @Nullable Role role, Function<Request, Response> handler) {
    add(line, role, MAX_BODY_BYTES, handler);
  }

  /**
   * Adds a route such as {@code GET /api/queues[/{vhost}]}, where the part in brackets is optional.
   */
  public void add(
      String line, @Nullable Role role, int maxBodyBytes, Function<Request, Response> handler) {
    if (line.contains("[")) {
      add(line.replaceAll("\\[.*]", ""), role, maxBodyBytes, handler);
    }
    String[] parts = line.replaceAll("[\\[\\]]", "").split(" /", 2);
    List<String> path = parts[1].isEmpty() ? List.of() : List.of(parts[1].split("/", -1));
    routes.add(new Route(parts[0], path, role, maxBodyBytes, handler));
  }

  public List<Route> list() {
    return List.copyOf(routes);
  }
}
