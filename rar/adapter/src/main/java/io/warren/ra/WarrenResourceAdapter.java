package io.warren.ra;

import io.warren.broker.Broker;
import io.warren.broker.StartupException;
import io.warren.broker.settings.Settings;
import io.warren.ra.inbound.Activation;
import io.warren.ra.inbound.WarrenActivationSpec;
import io.warren.ra.outbound.Host;
import io.warren.ra.xa.BranchTable;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterInternalException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.resource.spi.work.WorkManager;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** Runs the broker for as long as the adapter is deployed, and connects beans to it. */
public final class WarrenResourceAdapter implements ResourceAdapter, Host {
  private record Running(
      SharedBroker shared, WorkManager workManager, TransactionSynchronizationRegistry registry) {}

  private record Deployment(MessageEndpointFactory factory, ActivationSpec spec) {}

  private final Map<Deployment, Activation> activations = new ConcurrentHashMap<>();
  private volatile @Nullable Running running;
  private @Nullable String dataDir;
  private @Nullable String port;
  private @Nullable String settings;

  @Override
  public synchronized void start(BootstrapContext context) throws ResourceAdapterInternalException {
    try {
      running =
          new Running(
              SharedBroker.acquire(explicitSettings()),
              context.getWorkManager(),
              context.getTransactionSynchronizationRegistry());
    } catch (IllegalArgumentException | StartupException e) {
      throw new ResourceAdapterInternalException("Warren cannot start: " + e.getMessage(), e);
    }
  }

  private Map<String, String> explicitSettings() {
    Map<String, String> explicit = new HashMap<>();
    for (String entry : (settings == null ? "" : settings).split("[;\\r\\n]", -1)) {
      String[] parts = entry.split("=", 2);
      if (parts.length == 2) {
        put(explicit, parts[0].strip(), parts[1].strip());
      } else if (!entry.isBlank()) {
        // The text is not shown, because it may be part of a password.
        throw new IllegalArgumentException(
            "the adapter property settings takes name=value pairs, separated by semicolons");
      }
    }
    put(explicit, Settings.DATA_DIR.name(), dataDir);
    put(explicit, Settings.PORT.name(), port);
    return explicit;
  }

  private static void put(Map<String, String> explicit, String name, @Nullable String value) {
    if (value != null && !value.isBlank() && explicit.put(name, value) != null) {
      throw new IllegalArgumentException("the adapter is given the setting " + name + " twice");
    }
  }

  @Override
  public synchronized void stop() {
    Running stopping = running;
    running = null;
    if (stopping != null) {
      List.copyOf(activations.keySet())
          .forEach(each -> endpointDeactivation(each.factory, each.spec));
      stopping.shared.release();
    }
  }

  private Running running() throws ResourceException {
    Running now = running;
    if (now == null) {
      throw new ResourceException("Warren's resource adapter is not running");
    }
    return now;
  }

  @Override
  public void endpointActivation(MessageEndpointFactory factory, ActivationSpec spec)
      throws ResourceException {
    if (!(spec instanceof WarrenActivationSpec ours)) {
      throw new NotSupportedException("Not an activation spec of Warren's: " + spec);
    }
    Running now = running();
    Activation activation =
        new Activation(factory, ours, now.shared.branches(), now.workManager, now.shared.timer());
    endpointDeactivation(factory, spec);
    activation.start();
    activations.put(new Deployment(factory, spec), activation);
  }

  @Override
  public void endpointDeactivation(MessageEndpointFactory factory, ActivationSpec spec) {
    Activation activation = activations.remove(new Deployment(factory, spec));
    if (activation != null) {
      activation.stop();
    }
  }

  /** Any one resource recovers every branch of the broker. */
  @Override
  public XAResource[] getXAResources(ActivationSpec[] specs) throws ResourceException {
    return new XAResource[] {branches().newResource()};
  }

  /** The broker, while the adapter is running. */
  public Broker broker() throws ResourceException {
    return running().shared.broker();
  }

  @Override
  public BranchTable branches() throws ResourceException {
    return running().shared.branches();
  }

  @Override
  public int transactionStatus() {
    Running now = running;
    return now == null ? Status.STATUS_NO_TRANSACTION : now.registry.getTransactionStatus();
  }

  public @Nullable String getDataDir() {
    return dataDir;
  }

  public void setDataDir(@Nullable String dataDir) {
    this.dataDir = dataDir;
  }

  public @Nullable String getPort() {
    return port;
  }

  public void setPort(@Nullable String port) {
    this.port = port;
  }

  public @Nullable String getSettings() {
    return settings;
  }

  /** Any of the broker's settings, as {@code name=value} pairs on lines or between semicolons. */
  public void setSettings(@Nullable String settings) {
    this.settings = settings;
  }

  // Jakarta Connectors demands these two, and WildFly checks. Each instance has a life of its own.

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }
}
