package io.warren.ra;

import io.warren.broker.Broker;
import io.warren.broker.settings.Setting;
import io.warren.broker.settings.Settings;
import io.warren.ra.embedded.EmbeddedBackend;
import io.warren.ra.remote.RemoteBackend;
import io.warren.ra.xa.BranchTable;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The one broker of a data directory, which runs while anybody holds it. WildFly starts a further
 * adapter for every connection factory that an application defines, and they all have to meet here.
 */
public final class SharedBroker {
  private static final long EXPIRY_SECONDS = 10;

  /** Oldest first. */
  private static final Map<Path, SharedBroker> RUNNING = new LinkedHashMap<>();

  private final Settings settings;
  private final @Nullable Broker broker;
  private final @Nullable RemoteBackend remote;
  private final BranchTable branches;
  private final ScheduledExecutorService timer;
  private int holders;

  private SharedBroker(Settings settings) {
    this.settings = settings;
    if (settings.isGiven(Settings.REMOTE_ADDRESSES)) {
      // WildFly scans for branches periodically. Payara scans once, and forgets what it missed.
      remote = new RemoteBackend(settings, System.getProperty("jboss.server.data.dir") != null);
      broker = null;
      branches = new BranchTable(remote);
    } else {
      remote = null;
      broker = Broker.start(settings);
      branches = new BranchTable(new EmbeddedBackend(broker));
    }
    timer =
        new ScheduledThreadPoolExecutor(
            1, SharedBroker::timerThread, new ThreadPoolExecutor.DiscardPolicy());
    timer.scheduleWithFixedDelay(
        branches::expire, EXPIRY_SECONDS, EXPIRY_SECONDS, TimeUnit.SECONDS);
  }

  private static Thread timerThread(Runnable task) {
    Thread thread = new Thread(null, task, "warren-timer", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(SharedBroker.class.getClassLoader());
    return thread;
  }

  /**
   * Holds the broker of these settings' data directory, and starts it unless it is running. Giving
   * no settings joins the oldest running broker, because WildFly does not pass its configuration on
   * to the further adapters.
   *
   * @param explicit values by setting name, which win over system properties and the environment
   * @throws IllegalArgumentException if a name or value is wrong, or is not the running broker's
   * @throws io.warren.broker.StartupException if the broker cannot start
   */
  public static SharedBroker acquire(Map<String, String> explicit) {
    Settings settings = Settings.resolve(explicit);
    synchronized (RUNNING) {
      SharedBroker shared =
          explicit.isEmpty() && !RUNNING.isEmpty()
              ? RUNNING.values().iterator().next()
              : RUNNING.computeIfAbsent(
                  settings.get(Settings.DATA_DIR), directory -> new SharedBroker(settings));
      shared.checkRunsWith(settings, explicit.keySet());
      shared.holders++;
      return shared;
    }
  }

  private void checkRunsWith(Settings wanted, Set<String> names) {
    for (Setting<?> setting : Settings.ALL) {
      if (names.contains(setting.name()) && !wanted.get(setting).equals(settings.get(setting))) {
        throw new IllegalArgumentException(
            "the broker of %s is running already, with another value for %s"
                .formatted(settings.get(Settings.DATA_DIR), setting));
      }
    }
  }

  /** Throws if {@code remote-addresses} is set, in which case there is none in this process. */
  public Broker broker() {
    if (broker == null) {
      throw new IllegalStateException("No broker runs here, because remote-addresses is set");
    }
    return broker;
  }

  BranchTable branches() {
    return branches;
  }

  ScheduledExecutorService timer() {
    return timer;
  }

  /** Undoes one {@link #acquire}. The last holder stops the broker. */
  public void release() {
    synchronized (RUNNING) {
      if (--holders == 0) {
        RUNNING.values().remove(this);
        timer.shutdownNow();
        if (remote != null) {
          remote.close();
        } else {
          broker().close();
        }
      }
    }
  }
}
