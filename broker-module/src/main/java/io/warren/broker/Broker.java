package io.warren.broker;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static java.util.Objects.requireNonNullElse;

import io.netty.util.NetUtil;
import io.warren.broker.amqp.server.AmqpServer;
import io.warren.broker.amqp.server.Connections;
import io.warren.broker.engine.Engine;
import io.warren.broker.engine.EngineOptions;
import io.warren.broker.security.Authenticator;
import io.warren.broker.session.Access;
import io.warren.broker.session.Gateway;
import io.warren.broker.settings.Settings;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.LocalDisk;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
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
  private final Gateway gateway;
  private final AmqpServer amqp;
  private final InetSocketAddress address;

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
      gateway =
          await(
              thread.call(() -> openEngine(thread, wrapDisk.apply(LocalDisk.open(directory)))),
              "Cannot use the data directory " + directory + " (setting data-dir)");
      amqp =
          thread
              .call(() -> new AmqpServer(thread.loop(), gateway, authenticator(), settings))
              .join();
      started.push(() -> shutDown(thread, amqp));
      InetSocketAddress wanted =
          new InetSocketAddress(settings.get(Settings.BIND_ADDRESS), settings.get(Settings.PORT));
      address =
          await(
              thread.call(() -> amqp.listen(wanted)).join(),
              "Cannot listen on " + text(wanted) + " (settings bind-address and port)");
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
    LOG.log(Level.INFO, "Warren listens on " + text(address) + " and keeps data in " + directory);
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

  private static CompletionStage<Access> guest(String user, String password, InetAddress peer) {
    return user.equals("guest") && password.equals("guest") && peer.isLoopbackAddress()
        ? CompletableFuture.completedStage(Access.unrestricted(user))
        : CompletableFuture.failedStage(ACCESS_REFUSED.because("Login was refused"));
  }

  private static <T> T await(CompletableFuture<T> step, String failure) {
    try {
      return step.join();
    } catch (CompletionException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw new StartupException(failure + ": " + describe(cause), cause);
    }
  }

  /** The message of a file system's exception may be a bare path; its class says what is wrong. */
  private static String describe(Throwable cause) {
    return cause instanceof FileSystemException || cause.getMessage() == null
        ? cause.toString()
        : cause.getMessage();
  }

  private static String text(InetSocketAddress address) {
    return NetUtil.toSocketAddressString(address);
  }

  /** The AMQP port that it listens on. */
  public int port() {
    return address.getPort();
  }

  /** Where a client on this machine connects, such as {@code amqp://127.0.0.1:5672}. */
  public URI uri() {
    InetAddress bound = address.getAddress();
    InetAddress host = bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
    return URI.create(
        "amqp://" + NetUtil.toSocketAddressString(NetUtil.toAddressString(host), port()));
  }

  /** The way into the engine for code in this process. */
  public Gateway gateway() {
    return gateway;
  }

  /** Checks the credentials of code in this process that wants a user's permissions. */
  public Authenticator authenticator() {
    return Broker::guest;
  }

  /** The AMQP connections, to be used on the engine thread. */
  public Connections connections() {
    return amqp;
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
