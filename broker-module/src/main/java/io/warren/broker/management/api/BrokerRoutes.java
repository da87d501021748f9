package io.warren.broker.management.api;

import static io.warren.broker.security.Role.ADMINISTRATOR;
import static io.warren.broker.security.Role.MONITORING;

import io.warren.broker.management.Management;
import io.warren.broker.management.definitions.DefinitionJson;
import io.warren.broker.management.definitions.Definitions;
import io.warren.broker.management.definitions.DefinitionsReader;
import io.warren.broker.management.definitions.Hosted;
import io.warren.broker.management.http.Request;
import io.warren.broker.management.http.Response;
import io.warren.broker.management.http.Routes;
import io.warren.broker.management.json.Fields;
import io.warren.broker.session.Branch;
import io.warren.broker.session.BranchId;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Definitions, backups and in-doubt transactions. */
record BrokerRoutes(Management management) {
  private static final String DEFINITIONS = "/api/definitions[/{vhost}]";
  private static final String BRANCH = "/api/transactions/{id}";

  void addTo(Routes routes) {
    routes.get(DEFINITIONS, ADMINISTRATOR, this::export);
    routes.add("POST " + DEFINITIONS, ADMINISTRATOR, DefinitionsReader.MAX_BYTES, this::load);
    routes.add("POST /api/backup", ADMINISTRATOR, this::backUp);
    routes.get(
        "/api/transactions",
        MONITORING,
        r -> Listing.of(r, management.branches(), BrokerRoutes::json));
    routes.act("POST " + BRANCH + "/commit", ADMINISTRATOR, r -> management.resolve(id(r), true));
    routes.act(
        "POST " + BRANCH + "/rollback", ADMINISTRATOR, r -> management.resolve(id(r), false));
    routes.act("DELETE " + BRANCH, ADMINISTRATOR, r -> management.forget(id(r)));
  }

  private Fields export(Request request) {
    String host = request.optionalPath("vhost");
    Definitions definitions = management.exportDefinitions(host);
    boolean whole = host == null;
    Fields file =
        OverviewRoutes.product()
            .and("rabbitmq_definition_format", whole ? "cluster" : "single_virtual_host");
    if (whole) {
      file.and("users", definitions.users().stream().map(DefinitionJson::write).toList())
          .and("vhosts", definitions.virtualHosts().stream().map(DefinitionJson::write).toList())
          .and("permissions", definitions.grants().stream().map(DefinitionJson::write).toList())
          .and("topic_permissions", List.of())
          .and("global_parameters", List.of());
    }
    return file.and("parameters", List.of())
        .and("policies", section(definitions.policies(), DefinitionJson::write, whole))
        .and("queues", section(definitions.queues(), DefinitionJson::write, whole))
        .and("exchanges", section(definitions.exchanges(), DefinitionJson::write, whole))
        .and("bindings", section(definitions.bindings(), DefinitionJson::write, whole));
  }

  private static <T> Iterable<Fields> section(
      List<Hosted<T>> items, Function<T, Fields> shape, boolean withHost) {
    return () ->
        items.stream()
            .map(
                each ->
                    withHost
                        ? shape.apply(each.item()).and("vhost", each.virtualHost())
                        : shape.apply(each.item()))
            .iterator();
  }

  private Response load(Request request) {
    Definitions definitions = DefinitionsReader.read(request.body(), request.optionalPath("vhost"));
    management.importDefinitions(definitions, request.query().flag("skip_unsupported", false));
    return definitions.unsupported().isEmpty()
        ? Response.NO_CONTENT
        : Response.json(Fields.of("skipped", definitions.unsupported()));
  }

  private Response backUp(Request request) {
    Path directory = Path.of(request.json().text("directory"));
    long bytes = management.backUp(directory);
    return Response.json(Fields.of("directory", directory.toString()).and("bytes", bytes));
  }

  private static BranchId id(Request request) {
    return BranchId.parse(request.path("id"));
  }

  private static Fields json(Branch branch) {
    return Fields.of("id", branch.id().toString())
        .and("owner", branch.owner())
        .and("state", branch.state().name().toLowerCase(Locale.ROOT))
        .and("prepared_at", branch.preparedAt().toEpochMilli())
        .and("age_seconds", Duration.between(branch.preparedAt(), Instant.now()).toSeconds())
        .and("publishes", branch.publishes())
        .and("settlements", branch.settlements());
  }
}
