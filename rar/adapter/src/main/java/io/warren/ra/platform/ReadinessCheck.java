package io.warren.ra.platform;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpException;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Up while the broker answers a question through the default factory. */
public final class ReadinessCheck implements HealthCheck {
  private static final String NAME = "warren";

  static void addTo(AfterBeanDiscovery beans) {
    beans
        .addBean()
        .types(HealthCheck.class, Object.class)
        .qualifiers(Readiness.Literal.INSTANCE, Any.Literal.INSTANCE)
        .createWith(context -> new ReadinessCheck());
  }

  @Override
  public HealthCheckResponse call() {
    try (AmqpConnection connection = WarrenBeans.defaultFactory().connect()) {
      connection.findQueue("warren.readiness");
      return HealthCheckResponse.up(NAME);
    } catch (AmqpException e) {
      return HealthCheckResponse.named(NAME).down().withData("reason", e.toString()).build();
    }
  }
}
