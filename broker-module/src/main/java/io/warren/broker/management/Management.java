package io.warren.broker.management;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.amqp.server.Connections;
import io.warren.broker.engine.Engine;
import io.warren.broker.management.definitions.Definitions;
import io.warren.broker.security.Users;
import io.warren.broker.session.Access;
import io.warren.broker.session.Branch;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.Pressure;
import io.warren.broker.settings.Settings;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The entrance to a broker's operations. */
public final class Management {
  /** For code in the broker's own process. */
  public static final Access OPERATOR = Access.unrestricted("operator");

  private final EngineCalls calls;
  private final Registry registry;
  private final Clients clients;
  private final Settings settings;
  private final List<Node.Listener> listeners = new CopyOnWriteArrayList<>();
  private final long started = System.nanoTime();

  /** Fills the users and applies the policies. Call it in the task that opened the engine. */
  public Management(Engine engine, Users users, Connections connections, Settings settings) {
    this.calls = new EngineCalls(engine);
    this.registry = new Registry(engine, users);
    this.clients = new Clients(calls, connections);
    this.settings = settings;
  }

  /** Creates the default user and imports the definitions file, before any client is let in. */
  public Management establishStartingState() {
    new StartingState(calls, registry, settings).establish();
    return this;
  }

  /** Notes a port that the broker has opened. */
  public void announce(Node.Listener listener) {
    listeners.add(listener);
  }

  public Settings settings() {
    return settings;
  }

  public Inventory inventory(Access access) {
    return new Inventory(calls, registry, access);
  }

  public Declarer declarer(Access access, String virtualHost) {
    return new Declarer(calls, access, virtualHost);
  }

  public Messages messages(Access access, String virtualHost) {
    return new Messages(calls, access, virtualHost);
  }

  public Administration administration() {
    return new Administration(calls, registry);
  }

  public Clients clients() {
    return clients;
  }

  public Node node() {
    return new Node(
        Duration.ofNanos(System.nanoTime() - started),
        calls.ask(calls.engine::memoryUsed),
        settings.get(Settings.MEMORY_BUDGET),
        settings.get(Settings.DATA_DIR).toFile().getUsableSpace(),
        settings.get(Settings.DISK_FREE_LIMIT),
        calls.ask(calls.engine::pressure) == Pressure.LOW_DISK,
        List.copyOf(listeners));
  }

  /** The prepared transactions, oldest first, with those that were resolved and not forgotten. */
  public List<Branch> branches() {
    return calls.ask(() -> calls.engine.branches().list());
  }

  /** Ends a branch that is in doubt. The outcome is recorded as heuristic. */
  public void resolve(BranchId branch, boolean commit) {
    calls.run(() -> calls.engine.branches().resolve(branch, commit));
  }

  /** Drops the record of a heuristic outcome. */
  public void forget(BranchId branch) {
    calls.run(() -> calls.engine.branches().forget(branch));
  }

  /** The definitions of one virtual host, or of the whole broker if that is null. */
  public Definitions exportDefinitions(@Nullable String virtualHost) {
    return DefinitionsTransfer.export(this, virtualHost);
  }

  /** Adds to what exists. If anything is wrong, it changes nothing and names every fault. */
  public void importDefinitions(Definitions definitions, boolean skipUnsupported) {
    new DefinitionsTransfer(calls, registry).load(definitions, skipUnsupported);
  }

  /**
   * Copies the broker's state as of one moment into a new or empty directory, on which a broker can
   * then be started, and returns the number of bytes.
   */
  public long backUp(Path directory) {
    String[] present = directory.toFile().list();
    if (!directory.isAbsolute() || (present != null && present.length > 0)) {
      throw PRECONDITION_FAILED.because(
          "a backup needs the absolute path of a new or empty directory, not " + directory);
    }
    if (directory.normalize().startsWith(settings.get(Settings.DATA_DIR))) {
      throw PRECONDITION_FAILED.because("a backup cannot go inside the data directory");
    }
    try (Disk target = LocalDisk.open(directory)) {
      return copyTo(target);
    } catch (IOException e) {
      throw PRECONDITION_FAILED.because("cannot back up to " + directory + ": " + e);
    }
  }

  private long copyTo(Disk target) throws IOException {
    try {
      return calls.ask(() -> calls.engine.backUp(target)).toCompletableFuture().join();
    } catch (CompletionException e) {
      for (String partial : target.list()) {
        target.delete(partial);
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }
  }
}
