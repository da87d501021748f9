package io.warren.broker.management.api;

import io.warren.broker.management.Management;
import io.warren.broker.management.http.Routes;
import io.warren.broker.management.http.StaticFiles;

/** Assembles the routing table. */
public final class ManagementApi {
  private ManagementApi() {}

  public static Routes routes(Management management) {
    Routes routes = new Routes();
    Rates rates = new Rates(System::nanoTime);
    new OverviewRoutes(management, rates).addTo(routes);
    new HealthRoutes(management).addTo(routes);
    new QueueRoutes(management, rates).addTo(routes);
    new MessageRoutes(management).addTo(routes);
    new RoutingRoutes(management).addTo(routes);
    new ClientRoutes(management, rates).addTo(routes);
    new AdministrationRoutes(management, rates).addTo(routes);
    new BrokerRoutes(management).addTo(routes);
    StaticFiles.addTo(routes);
    return routes;
  }
}
