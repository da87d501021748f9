package io.warren.extension.wildfly;

import io.warren.ra.platform.ReadinessCheck;
import java.util.function.Supplier;
import org.jboss.as.controller.OperationContext;
import org.jboss.msc.Service;
import org.jboss.msc.service.ServiceBuilder;
import org.jboss.msc.service.StartContext;
import org.jboss.msc.service.StopContext;
import org.wildfly.extension.microprofile.health.MicroProfileHealthReporter;

/** Adds the check to MicroProfile Health. It does not wait for the broker, which may be down. */
final class ReadinessService implements Service {
  static final String REPORTER = "org.wildfly.extension.microprofile.health.reporter";

  private final ReadinessCheck check = new ReadinessCheck();
  private final Supplier<MicroProfileHealthReporter> reporter;

  private ReadinessService(Supplier<MicroProfileHealthReporter> reporter) {
    this.reporter = reporter;
  }

  static void install(OperationContext context) {
    ServiceBuilder<?> service = context.getCapabilityServiceTarget().addService();
    var reporter = context.getCapabilityServiceSupport().getCapabilityServiceName(REPORTER);
    service.setInstance(new ReadinessService(service.requires(reporter))).install();
  }

  @Override
  public void start(StartContext context) {
    reporter.get().addReadinessCheck(check, ReadinessService.class.getClassLoader());
  }

  @Override
  public void stop(StopContext context) {
    reporter.get().removeReadinessCheck(check);
  }
}
