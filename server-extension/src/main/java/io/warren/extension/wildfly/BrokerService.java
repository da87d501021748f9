package io.warren.extension.wildfly;

import static java.util.Objects.requireNonNull;

import io.warren.broker.Broker;
import io.warren.ra.SharedBroker;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.server.Services;
import org.jboss.msc.service.ServiceBuilder;
import org.jboss.msc.service.ServiceController;
import org.jboss.msc.service.ServiceName;
import org.jboss.msc.service.StartContext;
import org.jboss.msc.service.StartException;
import org.jboss.msc.service.StopContext;
import org.jspecify.annotations.Nullable;

/** Holds the broker from the server's start to its end or its reload. */
final class BrokerService implements org.jboss.msc.service.Service<SharedBroker> {
  static final ServiceName NAME = ServiceName.of("io", "warren", "broker");

  private final Map<String, String> settings;
  private final Supplier<ExecutorService> executor;
  private volatile @Nullable SharedBroker shared;

  private BrokerService(Map<String, String> settings, Supplier<ExecutorService> executor) {
    this.settings = settings;
    this.executor = executor;
  }

  static void install(OperationContext context, Map<String, String> settings) {
    ServiceBuilder<?> service = context.getCapabilityServiceTarget().addService(NAME);
    service.setInstance(new BrokerService(settings, Services.requireServerExecutor(service)));
    service.install();
  }

  /** Asking in order to modify is what makes WildFly check the caller's role. */
  static Broker running(OperationContext context, boolean modify) throws OperationFailedException {
    ServiceController<?> service = context.getServiceRegistry(modify).getService(NAME);
    if (service == null || service.getState() != ServiceController.State.UP) {
      throw new OperationFailedException("The broker is not running");
    }
    return ((SharedBroker) service.getValue()).broker();
  }

  @Override
  public SharedBroker getValue() {
    return requireNonNull(shared);
  }

  /** Off the service threads, which must not wait for a disk. */
  @Override
  public void start(StartContext context) {
    context.asynchronous();
    executor
        .get()
        .execute(
            () -> {
              try {
                shared = SharedBroker.acquire(settings);
                context.complete();
              } catch (RuntimeException | Error e) {
                context.failed(new StartException("Warren cannot start: " + e.getMessage(), e));
              }
            });
  }

  @Override
  public void stop(StopContext context) {
    getValue().release();
  }
}
