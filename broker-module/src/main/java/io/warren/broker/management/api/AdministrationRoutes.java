package io.warren.broker.management.api;

import static io.warren.broker.security.Role.ADMINISTRATOR;
import static io.warren.broker.security.Role.MANAGEMENT;
import static io.warren.broker.security.Role.MONITORING;
import static io.warren.broker.security.Role.POLICYMAKER;

import io.warren.broker.management.Administration;
import io.warren.broker.management.Management;
import io.warren.broker.management.Node;
import io.warren.broker.management.Totals;
import io.warren.broker.management.definitions.DefinitionJson;
import io.warren.broker.management.definitions.Grant;
import io.warren.broker.management.definitions.Hosted;
import io.warren.broker.management.definitions.Policy;
import io.warren.broker.management.definitions.VirtualHostDefinition;
import io.warren.broker.management.http.Request;
import io.warren.broker.management.http.Response;
import io.warren.broker.management.http.Routes;
import io.warren.broker.management.json.Fields;
import io.warren.broker.management.json.JsonObject;
import io.warren.broker.session.Access;
import java.util.List;
import java.util.Map;

/** Virtual hosts, users, permissions and policies. */
record AdministrationRoutes(Management management, Rates rates) {
  private static final String HOST = "/api/vhosts/{vhost}";
  private static final String USER = "/api/users/{user}";
  private static final String GRANT = "/api/permissions/{vhost}/{user}";
  private static final String POLICY = "/api/policies/{vhost}/{policy}";

  void addTo(Routes routes) {
    Administration all = management.administration();
    routes.get("/api/vhosts", MANAGEMENT, this::hosts);
    routes.get(HOST, ADMINISTRATOR, r -> Listing.one(r, json(host(r))));
    routes.add("PUT " + HOST, ADMINISTRATOR, this::putHost);
    routes.act("DELETE " + HOST, ADMINISTRATOR, r -> all.deleteVirtualHost(r.path("vhost")));

    routes.get("/api/users", ADMINISTRATOR, r -> Listing.of(r, all.users(), DefinitionJson::write));
    routes.get("/api/users/without-permissions", ADMINISTRATOR, this::usersWithoutPermissions);
    routes.act(
        "POST /api/users/bulk-delete",
        ADMINISTRATOR,
        r -> all.deleteUsers(r.json().require("users", "an array of names").texts("users")));
    routes.get(USER, ADMINISTRATOR, r -> DefinitionJson.write(all.user(r.path("user"))));
    routes.add("PUT " + USER, ADMINISTRATOR, this::putUser);
    routes.act("DELETE " + USER, ADMINISTRATOR, r -> all.deleteUser(r.path("user")));

    routes.get("/api/permissions", ADMINISTRATOR, r -> grants(r, all.grants()));
    routes.get(HOST + "/permissions", ADMINISTRATOR, this::grantsInHost);
    routes.get(
        USER + "/permissions",
        ADMINISTRATOR,
        r -> grants(r, Grant.allOf(all.user(r.path("user")))));
    routes.get(
        GRANT,
        ADMINISTRATOR,
        r -> DefinitionJson.write(all.grant(r.path("user"), r.path("vhost"))));
    routes.add("PUT " + GRANT, ADMINISTRATOR, this::putGrant);
    routes.act(
        "DELETE " + GRANT, ADMINISTRATOR, r -> all.deleteGrant(r.path("user"), r.path("vhost")));

    routes.get("/api/policies[/{vhost}]", MANAGEMENT, this::policies);
    routes.get(
        POLICY,
        POLICYMAKER,
        r -> json(all.policy(policyReach(r), r.path("vhost"), r.path("policy"))));
    routes.add("PUT " + POLICY, POLICYMAKER, this::putPolicy);
    routes.act(
        "DELETE " + POLICY,
        POLICYMAKER,
        r -> all.deletePolicy(policyReach(r), r.path("vhost"), r.path("policy")));
  }

  private Object hosts(Request request) {
    Access access = Reach.everywhereFor(MONITORING, request.caller());
    return Listing.of(request, management.administration().virtualHosts(access, null), this::json);
  }

  private VirtualHostDefinition host(Request request) {
    return management
        .administration()
        .virtualHosts(Management.OPERATOR, request.path("vhost"))
        .get(0);
  }

  private Response putHost(Request request) {
    VirtualHostDefinition host =
        DefinitionJson.virtualHost(request.newName("vhost"), request.json());
    return Response.created(
        management.administration().putVirtualHost(host, request.caller().user().name()));
  }

  private Fields json(VirtualHostDefinition host) {
    Totals totals = management.inventory(Management.OPERATOR).totals(host.name());
    Object subject = List.of("vhost", host.name());
    return DefinitionJson.write(host)
        .and("tracing", false)
        .and("cluster_state", Map.of(Node.NAME, "running"))
        .andAll(Figures.depth(rates, subject, totals.depth()))
        .and("message_stats", Figures.stats(rates, subject, totals));
  }

  private Response putUser(Request request) {
    JsonObject json = request.json().require("tags", "a list, which may be empty");
    return Response.created(
        management
            .administration()
            .putUser(request.newName("user"), DefinitionJson.password(json), json.words("tags")));
  }

  private Object usersWithoutPermissions(Request request) {
    return Listing.of(
        request,
        management.administration().users().stream()
            .filter(user -> user.permissions().isEmpty())
            .toList(),
        DefinitionJson::write);
  }

  private static Object grants(Request request, List<Grant> grants) {
    return Listing.of(request, grants, DefinitionJson::write);
  }

  private Object grantsInHost(Request request) {
    String host = host(request).name();
    return grants(
        request,
        management.administration().grants().stream()
            .filter(grant -> grant.virtualHost().equals(host))
            .toList());
  }

  private Response putGrant(Request request) {
    Grant grant =
        new Grant(
            request.path("user"),
            request.path("vhost"),
            DefinitionJson.permissions(request.json()));
    return Response.created(management.administration().putGrant(grant));
  }

  private static Access policyReach(Request request) {
    return Reach.everywhereFor(ADMINISTRATOR, request.caller());
  }

  private Object policies(Request request) {
    return Listing.of(
        request,
        management.administration().policies(policyReach(request), request.optionalPath("vhost")),
        AdministrationRoutes::json);
  }

  private Response putPolicy(Request request) {
    Policy policy = DefinitionJson.policy(request.newName("policy"), request.json());
    if (policy.definition().entries().isEmpty()) {
      throw new IllegalArgumentException("definition is empty; it needs a key such as max-length");
    }
    return Response.created(
        management.administration().putPolicy(policyReach(request), request.path("vhost"), policy));
  }

  private static Fields json(Hosted<Policy> policy) {
    return DefinitionJson.write(policy.item()).and("vhost", policy.virtualHost());
  }
}
