package io.warren.broker;

import static io.warren.broker.StartupException.await;
import static io.warren.broker.StartupException.describe;
import static io.warren.broker.StartupException.explaining;

import io.warren.broker.Ports.Protocol;
import io.warren.broker.amqp.server.AmqpServer;
import io.warren.broker.amqp.server.Connections;
import io.warren.broker.engine.Engine;
import io.warren.broker.engine.EngineOptions;
import io.warren.broker.management.Management;
import io.warren.broker.management.http.Guards;
import io.warren.broker.management.metrics.Jmx;
import io.warren.broker.security.Authenticator;
import io.warren.broker.security.Logins;
import io.warren.broker.security.Tls;
import io.warren.broker.security.Users;
import io.warren.broker.session.Gateway;
import io.warren.broker.settings.Settings;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.Label;
import io.warren.broker.store.disk.LocalDisk;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A running broker. In a test:
 *
 * <pre>{@code
 * try (Broker broker = Broker.startTemporary()) {
 *   factory.setUri(broker.uri());
 * }
 * }</pre>
 */
public final class Broker implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Broker.class.getName());

  /** How long clients get to agree to a shutdown. */
  private static final long FAREWELL_MILLIS = 1000;

  private final Threads threads = new Threads();

  /** What {@link #close} undoes, latest first. */
  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  private final Settings settings;
  private final Users users = new Users();
  private final Authenticator authenticator;
  private final Core core;
  private final Ports ports;

  /**
   * What is created on the engine thread, in one task, so that no queue acts without its policy.
   */
  private record Core(Gateway gateway, AmqpServer amqp, Management management) {}

  private Broker(Settings settings, boolean temporary, UnaryOperator<Disk> wrapDisk) {
    this.settings = settings;
    Path directory = settings.get(Settings.DATA_DIR);
    if (temporary) {
      started.push(() -> deleteTree(directory));
    }
    try {
      EngineThread thread = new EngineThread(threads);
      started.push(threads::awaitEnd);
      started.push(thread::stop);
      authenticator = new Logins(users, pool("warren-passwords"), System::nanoTime);
      Executor handshakes = pool("warren-tls");
      // Like every use of Netty, this leaves thread-locals, so it stays off the caller's thread.
      Tls tls = await(thread.call(() -> Tls.load(settings, handshakes)), "Cannot start");
      core =
          await(
              thread.call(() -> openCore(thread, wrapDisk.apply(LocalDisk.open(directory)))),
              "Cannot use the data directory " + directory + " (setting data-dir)");
      started.push(() -> shutDown(thread, core.amqp()));
      explaining(core.management()::establishStartingState);
      ports = new Ports(settings, tls, core.management());
      ports.openAmqp(
          (address, secured) -> thread.call(() -> core.amqp().listen(address, secured)).join());
      openToOperators();
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
    LOG.log(Level.INFO, "Warren listens on " + ports + " and keeps data in " + directory);
  }

  private Core openCore(EngineThread thread, Disk disk) throws IOException {
    Engine engine = openEngine(thread, disk);
    AmqpServer amqp = new AmqpServer(thread.loop(), engine, authenticator, settings);
    amqp.identifyAs(Label.brokerId(disk).readOrInvent(""));
    return new Core(engine, amqp, new Management(engine, users, amqp, settings));
  }

  private void openToOperators() {
    if (settings.get(Settings.HTTP_ENABLED)) {
      Guards guards = new Guards(authenticator, users, settings.get(Settings.HTTP_HOSTS));
      HttpService http = new HttpService(threads, management(), guards);
      started.push(http);
      ports.openHttp(http::listen);
    }
    // The platform's MBean server can take longer to start than the broker does.
    CompletableFuture<AutoCloseable> jmx =
        CompletableFuture.supplyAsync(
            () -> Jmx.register(management(), port()),
            task -> threads.named("warren-jmx").newThread(task).start());
    started.push(() -> jmx.join().close());
  }

  private Executor pool(String name) {
    ExecutorService pool = threads.pool(name, 1);
    started.push(pool::shutdownNow);
    return pool;
  }

  /**
   * Opens the data directory, recovers what it holds, and listens.
   *
   * @throws StartupException if the directory or a port cannot be used
   */
  public static Broker start(Settings settings) {
    return start(settings, disk -> disk);
  }

  /** Like {@link #start(Settings)}, for tests and benchmarks that slow or break the disk. */
  public static Broker start(Settings settings, UnaryOperator<Disk> wrapDisk) {
    return new Broker(settings, false, wrapDisk);
  }

  /** Starts a broker for a test: on free ports, with data that {@link #close} deletes. */
  public static Broker startTemporary() {
    return startTemporary(Settings.defaults());
  }

  /** Like {@link #startTemporary()}, with these settings, apart from the data directory. */
  public static Broker startTemporary(Settings settings) {
    try {
      Path directory = Files.createTempDirectory("warren");
      return new Broker(
          settings.withFreePorts().with(Settings.DATA_DIR, directory), true, disk -> disk);
    } catch (IOException e) {
      throw new StartupException("Cannot create a temporary directory: " + describe(e), e);
    }
  }

  private Engine openEngine(EngineThread thread, Disk disk) throws IOException {
    long budget = settings.get(Settings.MEMORY_BUDGET);
    EngineOptions options =
        new EngineOptions(
            budget - AmqpServer.shareOf(budget),
            Math.toIntExact(settings.get(Settings.MAX_MESSAGE_SIZE)),
            settings.get(Settings.DISK_FREE_LIMIT),
            settings.get(Settings.VIRTUAL_HOSTS));
    Engine opened = Engine.open(options, disk, thread);
    Callable<Engine> close =
        () -> {
          opened.close();
          return opened;
        };
    started.push(() -> thread.call(close).join());
    return opened;
  }

  /** The AMQP port that it listens on. */
  public int port() {
    return uri().getPort();
  }

  /** The port of the management API and the console, unless {@code http-enabled} is off. */
  public int httpPort() {
    return httpUri().getPort();
  }

  /** The port for AMQP over TLS, if the broker has a certificate. */
  public int tlsPort() {
    return ports.uri(Protocol.AMQPS).getPort();
  }

  /** The port for HTTPS, if the broker has a certificate. */
  public int httpsPort() {
    return ports.uri(Protocol.HTTPS).getPort();
  }

  /** Where a client on this machine connects, such as {@code amqp://127.0.0.1:5672}. */
  public URI uri() {
    return ports.uri(Protocol.AMQP);
  }

  /** Where a browser on this machine finds the console, such as {@code http://127.0.0.1:15672}. */
  public URI httpUri() {
    return ports.uri(Protocol.HTTP);
  }

  /** The way into the engine for code in this process. */
  public Gateway gateway() {
    return core.gateway();
  }

  /** What an operator can do, for code in this process. */
  public Management management() {
    return core.management();
  }

  /** Checks the credentials of code in this process that wants a user's permissions. */
  public Authenticator authenticator() {
    return authenticator;
  }

  /** The AMQP connections, to be used on the engine thread. */
  public Connections connections() {
    return core.amqp();
  }

  public Settings settings() {
    return settings;
  }

  /** Closes the connections and the store, and ends every thread. Repeating it is harmless. */
  @Override
  public void close() {
    if (threads.includeCurrent()) {
      throw new IllegalStateException("A broker cannot be closed from one of its own threads");
    }
    synchronized (started) {
      while (!started.isEmpty()) {
        try {
          started.pop().close();
        } catch (Exception e) {
          LOG.log(Level.WARNING, "Warren did not stop cleanly", e);
        }
      }
    }
  }

  private static void shutDown(EngineThread thread, AmqpServer amqp) {
    CompletableFuture<?> drained = thread.call(amqp::shutDown).join();
    thread.loop().schedule(() -> drained.complete(null), FAREWELL_MILLIS, TimeUnit.MILLISECONDS);
    drained.join();
  }

  private static void deleteTree(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
