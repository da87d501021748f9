package io.warren.ra.inbound;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static io.warren.broker.error.ReplyCode.NOT_FOUND;

import io.warren.api.AmqpException;
import io.warren.ra.link.Backend;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Causes;
import io.warren.ra.link.Demand;
import io.warren.ra.link.Link;
import io.warren.ra.link.OutcomeUnknownException;
import io.warren.ra.xa.BranchTable;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.resource.spi.work.WorkManager;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A deployed bean. It keeps one consumer going, and starts another whenever that one ends. */
public final class Activation {
  private static final System.Logger LOG = System.getLogger(Activation.class.getName());

  private static final long RECONNECT_MILLIS = 1000;
  private static final long REPORT_INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long SHUTDOWN_POLL_MILLIS = 1000;

  /** How long undeploying waits for a bean that is handling a message. */
  private static final Duration DRAIN = Duration.ofSeconds(10);

  private static final Duration AFTER_INTERRUPT = Duration.ofSeconds(2);

  final Plan plan;
  final Scheduler scheduler;
  final Endpoints endpoints;
  final Startup startup;
  final Suspects suspects;
  final Settlement settlement;

  private final String bean;
  private final Backend backend;
  private final BooleanSupplier shuttingDown;
  private final AtomicReference<@Nullable Consumption> current = new AtomicReference<>();

  /** The current consumption, and earlier ones whose deliveries are still running. */
  private final Set<Consumption> unfinished = ConcurrentHashMap.newKeySet();

  private volatile boolean stopped;
  private volatile long quietUntil = System.nanoTime();

  /** Refuses a wrong activation property by its name. */
  public Activation(
      MessageEndpointFactory factory,
      WarrenActivationSpec spec,
      BranchTable branches,
      WorkManager workManager,
      ScheduledExecutorService timer)
      throws ResourceException {
    Class<?> type = factory.getEndpointClass();
    boolean batches = Beans.takesBatches(type);
    bean = type.getName();
    plan = spec.plan(type, batches);
    backend = branches.backend();
    scheduler = new Scheduler(workManager, timer);
    endpoints = new Endpoints(factory, branches, batches);
    startup = new Startup(type);
    shuttingDown = Shutdown.of(factory);
    suspects = new Suspects(plan.retry());
    settlement = new Settlement(plan, bean, suspects);
  }

  /**
   * Declares and consumes. It fails on a refusal, and keeps trying after anything that may pass.
   */
  public void start() throws ResourceException {
    watchForShutdown();
    try {
      connect();
    } catch (AmqpException e) {
      if (!mayPass(e)) {
        scheduler.close();
        throw new ResourceException(bean + " cannot consume: " + e.getMessage(), e);
      }
      connectLater(String.valueOf(e.getMessage()));
    }
  }

  private void watchForShutdown() {
    scheduler.after(
        SHUTDOWN_POLL_MILLIS,
        () -> {
          if (shuttingDown.getAsBoolean()) {
            scheduler.work(0, this::stop);
          } else {
            watchForShutdown();
          }
        });
  }

  private static boolean mayPass(AmqpException e) {
    return Causes.find(e, BrokerUnavailableException.class).isPresent()
        || Causes.find(e, OutcomeUnknownException.class).isPresent()
        || Causes.isRefusal(e, NOT_FOUND)
        || (Causes.isRefusal(e, ACCESS_REFUSED)
            && String.valueOf(e.getMessage()).contains("exclusive use"));
  }

  private void connect() {
    Link link = backend.connect(plan.login());
    Consumption consumption = new Consumption(this, link);
    unfinished.add(consumption);
    current.set(consumption);
    try {
      if (!stopped) {
        link.sync(); // A broker that cannot be reached is no fault of an activation property.
        plan.declaration().apply(link);
        // Order cannot be kept beside another consumer, so a second server stands by.
        boolean exclusive = plan.order().isRequested();
        link.consume(
            new Demand(
                plan.queue(),
                tag(),
                exclusive,
                plan.prefetch(),
                plan.prefetchBytes(),
                plan.elastic()),
            consumption);
      }
    } catch (RuntimeException e) {
      if (retire(consumption)) {
        throw e;
      }
    }
    if (stopped) {
      retire(consumption);
    }
  }

  /** The bean's name, cut to what a consumer tag can hold in any script. */
  private String tag() {
    return bean.substring(Math.max(0, bean.length() - 85));
  }

  private void connectLater(String reason) {
    report(reason + "; trying again every second", null);
    scheduler.work(
        RECONNECT_MILLIS,
        () -> {
          try {
            connect();
            if (!stopped) {
              LOG.log(Level.INFO, "{0} is consuming from queue ''{1}''", bean, plan.queue());
              quietUntil = System.nanoTime();
            }
          } catch (RuntimeException e) {
            connectLater(String.valueOf(e.getMessage()));
          }
        });
  }

  /** Gives up a consumption for a new one. It does not block. */
  void replace(Consumption old, String reason) {
    if (retire(old)) {
      connectLater(reason);
    }
  }

  private boolean retire(Consumption consumption) {
    if (!current.compareAndSet(consumption, null)) {
      return false;
    }
    consumption.drain().thenRun(() -> unfinished.remove(consumption));
    return true;
  }

  /** Logs why the bean is getting no messages, at most once a minute. */
  void report(String reason, @Nullable Throwable cause) {
    long now = System.nanoTime();
    if (!stopped && now - quietUntil >= 0) {
      quietUntil = now + REPORT_INTERVAL_NANOS;
      LOG.log(
          Level.WARNING, bean + " is held up on queue '" + plan.queue() + "': " + reason, cause);
    }
  }

  boolean isStopped() {
    return stopped;
  }

  /** Lets running deliveries finish for a while, then interrupts them and takes them back. */
  public void stop() {
    stopped = true;
    scheduler.close();
    List<Consumption> all = List.copyOf(unfinished);
    CompletableFuture<?> drained =
        CompletableFuture.allOf(
            all.stream().map(Consumption::drain).toArray(CompletableFuture[]::new));
    if (!completes(drained, DRAIN)) {
      LOG.log(Level.WARNING, "Interrupting {0}, which is still handling a message", bean);
      all.forEach(Consumption::abandon);
      completes(drained, AFTER_INTERRUPT);
    }
    endpoints.close();
  }

  private static boolean completes(CompletableFuture<?> future, Duration timeout) {
    try {
      future.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }
}
