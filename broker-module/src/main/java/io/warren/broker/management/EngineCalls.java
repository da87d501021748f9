package io.warren.broker.management;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static io.warren.broker.error.ReplyCode.CONNECTION_FORCED;
import static io.warren.broker.error.ReplyCode.NOT_FOUND;

import io.warren.broker.engine.Engine;
import io.warren.broker.engine.VirtualHost;
import io.warren.broker.error.BrokerException;
import io.warren.broker.session.Access;
import io.warren.broker.session.Client;
import io.warren.broker.session.Delivery;
import io.warren.broker.session.Session;
import io.warren.broker.session.SessionListener;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries an operation to the engine thread, and its outcome back. */
final class EngineCalls {
  final Engine engine;

  /** Tells this run of the broker from others. */
  final long runStamp = ThreadLocalRandom.current().nextLong();

  private final Set<Runnable> waiting = ConcurrentHashMap.newKeySet();
  private volatile boolean stopped;

  EngineCalls(Engine engine) {
    this.engine = engine;
    engine
        .stopped()
        .whenComplete(
            (nothing, failure) -> {
              stopped = true;
              waiting.forEach(Runnable::run);
            });
  }

  <T> T ask(Supplier<T> question) {
    return call(question, Runnable::run);
  }

  /** Returns once the change is on disk. */
  <T> T change(Supplier<T> change) {
    return call(change, engine::whenDurable);
  }

  void run(Runnable change) {
    change(
        () -> {
          change.run();
          return true;
        });
  }

  private <T> T call(Supplier<T> operation, Executor answer) {
    CompletableFuture<T> outcome = new CompletableFuture<>();
    Runnable abort = () -> outcome.completeExceptionally(hasStopped());
    waiting.add(abort);
    try {
      if (stopped) {
        throw hasStopped();
      }
      engine
          .executor()
          .execute(
              () -> {
                try {
                  T result = operation.get();
                  answer.execute(() -> outcome.complete(result));
                } catch (RuntimeException | Error e) {
                  outcome.completeExceptionally(e);
                }
              });
      return outcome.join();
    } catch (RejectedExecutionException e) {
      throw hasStopped();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException refusal ? refusal : e;
    } finally {
      waiting.remove(abort);
    }
  }

  private static BrokerException hasStopped() {
    return CONNECTION_FORCED.because("the broker has stopped");
  }

  // The rest is for the engine thread.

  VirtualHost host(String name) {
    VirtualHost host = engine.virtualHosts().get(name);
    if (host == null) {
      throw NOT_FOUND.because("no vhost '" + name + "'");
    }
    return host;
  }

  VirtualHost host(Access access, String name) {
    VirtualHost host = host(name);
    if (!access.mayEnter(name)) {
      throw ACCESS_REFUSED.because(
          "user '" + access.user() + "' has no permissions in vhost '" + name + "'");
    }
    return host;
  }

  /** The named virtual host, or with no name all that the user may enter. */
  List<VirtualHost> hosts(Access access, @Nullable String name) {
    return name != null
        ? List.of(host(access, name))
        : engine.virtualHosts().values().stream()
            .filter(host -> access.mayEnter(host.name()))
            .toList();
  }

  /** Acts as a client would, so that the same rules and permissions apply. */
  <T> T inSession(Access access, String virtualHost, Function<Session, T> work) {
    Client client = engine.connect(host(access, virtualHost).name(), access, evicted -> {});
    try {
      return work.apply(client.openSession(new NoConsumers()));
    } finally {
      client.close();
    }
  }

  private static final class NoConsumers implements SessionListener {
    @Override
    public boolean canReceive() {
      return false;
    }

    @Override
    public void deliver(String consumerTag, Delivery delivery) {}

    @Override
    public void cancelled(String consumerTag) {}

    @Override
    public void closed(BrokerException cause) {}
  }
}
