package io.warren.broker.amqp.server;

import io.netty.channel.EventLoop;
import io.netty.util.internal.ThreadExecutorMap;
import io.warren.broker.amqp.WireClient;
import io.warren.broker.session.Access;
import io.warren.broker.session.Gateway;
import io.warren.broker.session.Pressure;
import io.warren.broker.settings.Settings;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A second server on a real engine, for which the test decides how the disk is doing. */
final class SteeredServer {
  final CompletableFuture<Void> stopped = new CompletableFuture<>();
  final int port;
  private final Gateway engine;
  private final AmqpServer server;
  private final List<Runnable> awaitingSync = new ArrayList<>();
  private final List<Runnable> awaitingPressure = new ArrayList<>();
  private Pressure pressure = Pressure.NONE;
  private long busyAtPublishes;
  private boolean syncsHeld;

  SteeredServer(Gateway engine, Settings settings) {
    this.engine = engine;
    Gateway steered =
        (Gateway)
            Proxy.newProxyInstance(
                Gateway.class.getClassLoader(),
                new Class<?>[] {Gateway.class},
                (proxy, method, arguments) -> steer(method, arguments));
    server =
        call(
            () ->
                new AmqpServer(
                    (EventLoop) ThreadExecutorMap.currentExecutor(),
                    steered,
                    (user, password, peer) ->
                        CompletableFuture.completedStage(Access.unrestricted(user)),
                    settings));
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    port = call(() -> server.listen(anyPort)).join().getPort();
  }

  private Object steer(Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (name.equals("pressure")) {
      if (busyAtPublishes > 0 && pressure == Pressure.NONE && publishes() >= busyAtPublishes) {
        pressure = Pressure.LOG_BUSY;
      }
      return pressure;
    } else if (name.equals("stopped")) {
      return stopped;
    } else if (name.equals("whenPressureChanges")) {
      return awaitingPressure.add((Runnable) arguments[0]);
    } else if (name.equals("whenDurable") && syncsHeld) {
      return awaitingSync.add((Runnable) arguments[0]);
    }
    try {
      return method.invoke(engine, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private <T> T call(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, engine.executor()).join();
  }

  private void run(Runnable task) {
    CompletableFuture.runAsync(task, engine.executor()).join();
  }

  void pressure(Pressure now) {
    run(
        () -> {
          pressure = now;
          List<Runnable> waiting = List.copyOf(awaitingPressure);
          awaitingPressure.clear();
          waiting.forEach(Runnable::run);
        });
  }

  /** Lifts the pressure for the length of one publish. */
  void admitOnePublish() {
    run(() -> busyAtPublishes = publishes() + 1);
    pressure(Pressure.NONE);
  }

  private long publishes() {
    return server.list().stream()
        .flatMap(connection -> connection.channels().stream())
        .mapToLong(ChannelStatus::published)
        .sum();
  }

  boolean hasPausedPublishers() {
    return call(() -> !awaitingPressure.isEmpty());
  }

  void holdSyncs() {
    run(() -> syncsHeld = true);
  }

  int awaitingSync() {
    return call(awaitingSync::size);
  }

  void releaseSyncs() {
    run(
        () -> {
          syncsHeld = false;
          awaitingSync.forEach(engine::whenDurable);
          awaitingSync.clear();
        });
  }

  List<ConnectionStatus> connections() {
    return call(server::list);
  }

  /** Looks in every turn of the loop, until something has been published. */
  CompletableFuture<Long> firstCountOfPublishes() {
    CompletableFuture<Long> count = new CompletableFuture<>();
    run(() -> look(count));
    return count;
  }

  private void look(CompletableFuture<Long> count) {
    long published = publishes();
    if (published > 0) {
      count.complete(published);
    } else {
      engine.executor().execute(() -> look(count));
    }
  }

  boolean close(String name, String reason) {
    return call(() -> server.close(name, reason));
  }

  /** The bytes that the server has read from a client. */
  long received(WireClient client) {
    return connections().stream()
        .filter(connection -> connection.peer().getPort() == client.localPort())
        .mapToLong(ConnectionStatus::bytesReceived)
        .sum();
  }
}
