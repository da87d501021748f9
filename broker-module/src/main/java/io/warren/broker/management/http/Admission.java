package io.warren.broker.management.http;

import io.netty.handler.codec.http.HttpRequest;
import io.warren.broker.security.Role;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What is decided about a request before its body is read. */
sealed interface Admission {

  record Refused(Response response) implements Admission {}

  /** The handler takes the body. The user is empty if no login was needed. */
  record Admitted(String user, int maxBodyBytes, Function<byte[], Response> handler)
      implements Admission {}

  static CompletionStage<Admission> decide(
      HttpRequest head, InetAddress peer, List<Route> routes, Guards guards) {
    return CompletableFuture.completedStage(head)
        .thenCompose(same -> route(head, peer, routes, guards))
        .exceptionally(thrown -> new Refused(Response.failure(thrown)));
  }

  private static CompletionStage<Admission> route(
      HttpRequest head, InetAddress peer, List<Route> routes, Guards guards) {
    String foreign = guards.foreignHost(head.headers());
    if (foreign != null) {
      return refuse(Response.error(403, foreign));
    }
    Target target = Target.parse(head.uri());
    String method = head.method().name().equals("HEAD") ? "GET" : head.method().name();
    Set<String> otherMethods = new TreeSet<>();
    for (Route route : routes) {
      Map<String, String> variables = route.match(target.segments());
      if (variables != null && route.method().equals(method)) {
        Function<@Nullable Caller, Admission> admit =
            caller ->
                new Admitted(
                    caller == null ? "" : caller.user().name(),
                    route.maxBodyBytes(),
                    body ->
                        route
                            .handler()
                            .apply(
                                new Request(
                                    variables, target.query(), head.headers(), caller, body)));
        Role role = route.role();
        if (role == null) {
          return CompletableFuture.completedStage(admit.apply(null));
        }
        String crossSite = Guards.crossSite(head.headers());
        return crossSite != null
            ? refuse(Response.error(403, crossSite))
            : guards.logIn(head.headers(), peer, role).thenApply(admit);
      } else if (variables != null) {
        otherMethods.add(route.method());
      }
    }
    String allowed = String.join(", ", otherMethods);
    return refuse(
        allowed.isEmpty()
            ? Response.error(404, "Not Found")
            : Response.error(405, "this path takes " + allowed).withHeader("Allow", allowed));
  }

  private static CompletionStage<Admission> refuse(Response response) {
    return CompletableFuture.completedStage(new Refused(response));
  }
}
