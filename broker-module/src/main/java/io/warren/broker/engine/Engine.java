package io.warren.broker.engine;

import static io.warren.broker.error.ReplyCode.CONNECTION_FORCED;
import static io.warren.broker.error.ReplyCode.NOT_ALLOWED;
import static java.lang.System.Logger.Level.ERROR;
import static java.util.Objects.requireNonNull;

import io.warren.broker.engine.journal.Journal;
import io.warren.broker.engine.journal.RecordType;
import io.warren.broker.engine.queue.Queues;
import io.warren.broker.engine.transaction.Transactions;
import io.warren.broker.loop.Guard;
import io.warren.broker.loop.Loop;
import io.warren.broker.session.Access;
import io.warren.broker.session.Branches;
import io.warren.broker.session.Client;
import io.warren.broker.session.ClientListener;
import io.warren.broker.session.Gateway;
import io.warren.broker.session.Pressure;
import io.warren.broker.session.Transaction;
import io.warren.broker.store.History;
import io.warren.broker.store.IntactHistory;
import io.warren.broker.store.Store;
import io.warren.broker.store.disk.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** The broker without its transports: every virtual host, on one thread and one store. */
public final class Engine implements Gateway, Closeable {
  private static final System.Logger LOG = System.getLogger(Engine.class.getName());

  final EngineOptions options;
  final Guard guard;
  final Journal journal;
  final Queues queues;
  final Transactions transactions;
  final SortedMap<String, VirtualHost> virtualHosts = new TreeMap<>();

  private final Loop loop;
  private final Store store;
  private final Catalog catalog;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final AtomicLong topologyVersion = new AtomicLong();
  private Policies policies = Policies.NONE;

  private Engine(EngineOptions options, Disk disk, Loop loop, History history) throws IOException {
    this.options = options;
    this.loop = loop;
    this.store = new Store(disk, loop, options.storeOptions(), history, this::fail);
    this.guard = new Guard(loop, store::operationEnded, this::fail);
    this.journal = new Journal(store::append);
    this.queues = new Queues(store, journal, guard, options.heldMessageLimit());
    this.transactions = new Transactions(guard, queues, journal, options.transactionLimit());
    this.catalog = new Catalog(guard, journal);
  }

  /**
   * Recovers what the disk holds. Call it on the loop; queues start to work only once the calling
   * task has ended. The engine closes the disk, even if this fails.
   */
  public static Engine open(EngineOptions options, Disk disk, Loop loop) throws IOException {
    return open(options, disk, loop, new IntactHistory(disk), Recovery::new);
  }

  static Engine open(
      EngineOptions options,
      Disk disk,
      Loop loop,
      History history,
      Function<Engine, Recovery> recovery)
      throws IOException {
    Engine engine = null;
    try {
      engine = new Engine(options, disk, loop, history);
      engine.store.recover(recovery.apply(engine));
      options.virtualHosts().forEach(engine::addVirtualHost);
      return engine;
    } catch (IOException | RuntimeException | Error e) {
      if (engine == null) {
        disk.close();
      } else {
        engine.abandon();
      }
      if (e instanceof UncheckedIOException unchecked) {
        throw unchecked.getCause();
      }
      throw e;
    }
  }

  @Override
  public Executor executor() {
    return loop;
  }

  @Override
  public CompletionStage<Void> stopped() {
    return stopped;
  }

  @Override
  public long topologyVersion() {
    return topologyVersion.get();
  }

  void routesMayHaveGone() {
    topologyVersion.incrementAndGet();
  }

  @Override
  public Client connect(String virtualHost, Access access, ClientListener listener) {
    return guard.call(
        () -> {
          VirtualHost host = virtualHosts.get(virtualHost);
          if (host == null) {
            throw NOT_ALLOWED.because("vhost " + virtualHost + " not found");
          }
          if (!access.mayEnter(virtualHost)) {
            throw NOT_ALLOWED.because(
                "access to vhost '%s' refused for user '%s'".formatted(virtualHost, access.user()));
          }
          return host.admit(access, listener);
        });
  }

  @Override
  public Transaction begin() {
    return transactions.begin();
  }

  @Override
  public Branches branches() {
    return transactions;
  }

  @Override
  public void whenDurable(Runnable callback) {
    store.whenDurable(() -> callBack(callback));
  }

  @Override
  public Pressure pressure() {
    return store.pressure();
  }

  @Override
  public void whenPressureChanges(Runnable callback) {
    store.whenPressureChanges(() -> callBack(callback));
  }

  /** A fault in somebody's listener is theirs alone. */
  static void callBack(Runnable callback) {
    try {
      callback.run();
    } catch (RuntimeException e) {
      LOG.log(ERROR, "A listener failed", e);
    }
  }

  public Catalog catalog() {
    return catalog;
  }

  /** A live view, by name. */
  public SortedMap<String, VirtualHost> virtualHosts() {
    return Collections.unmodifiableSortedMap(virtualHosts);
  }

  /** Says whether it is new. */
  public boolean addVirtualHost(String name) {
    return guard.call(
        () -> {
          Names.checkLength("virtual host name", name);
          if (virtualHosts.containsKey(name)) {
            return false;
          }
          virtualHosts.put(name, new VirtualHost(name, this));
          journal.record(RecordType.VIRTUAL_HOST).text(name);
          return true;
        });
  }

  /** Evicts its clients and deletes everything in it. Says whether it existed. */
  public boolean deleteVirtualHost(String name) {
    return guard.call(
        () -> {
          VirtualHost host = virtualHosts.remove(name);
          if (host != null) {
            host.delete(CONNECTION_FORCED.because("vhost '" + name + "' was deleted"));
            journal.record(RecordType.DELETE_VIRTUAL_HOST).text(name);
          }
          return host != null;
        });
  }

  /** Evicts the clients whose users may no longer enter their virtual hosts. */
  public void evictUnwelcome(String reason) {
    guard.run(
        () ->
            virtualHosts.values().stream()
                .flatMap(host -> host.clients.stream())
                .filter(client -> !client.access.mayEnter(client.host.name()))
                .toList()
                .forEach(client -> client.evict(CONNECTION_FORCED.because(reason))));
  }

  /** Applies the policies to everything that exists, and to what is declared later. */
  public void applyPolicies(Policies replacement) {
    guard.run(
        () -> {
          policies = replacement;
          virtualHosts.values().forEach(VirtualHost::applyPolicies);
          routesMayHaveGone();
        });
  }

  Policies policies() {
    return policies;
  }

  /** The bytes of messages in the cache, in the log's buffer and in transactions. */
  public long memoryUsed() {
    return store.memoryUsed() + transactions.memoryUsed();
  }

  /**
   * Copies the state as of one moment to an empty disk, in the background, and completes with the
   * bytes copied. A broker can be started on the copy.
   */
  public CompletionStage<Long> backUp(Disk target) {
    return store.backUp(target);
  }

  /** Stops in order. Unacknowledged messages stay in their queues, and no failure is counted. */
  @Override
  public void close() throws IOException {
    if (guard.stop()) {
      try {
        queues.discardTransient();
        store.close();
      } finally {
        stopped.complete(null);
      }
    }
  }

  /** Stops without writing. */
  void abandon() throws IOException {
    guard.stop();
    store.abandon();
  }

  private void fail(Throwable failure) {
    Throwable cause =
        failure instanceof UncheckedIOException ? requireNonNull(failure.getCause()) : failure;
    boolean first = guard.stop();
    try {
      store.abandon();
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
    if (first) {
      stopped.completeExceptionally(cause);
      LOG.log(ERROR, "The broker has stopped to protect its data: " + cause.getMessage(), cause);
    }
  }
}
