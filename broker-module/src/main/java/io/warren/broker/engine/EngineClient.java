package io.warren.broker.engine;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static io.warren.broker.error.ReplyCode.CONNECTION_FORCED;
import static io.warren.broker.error.ReplyCode.RESOURCE_LOCKED;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.error.BrokerException;
import io.warren.broker.session.Access;
import io.warren.broker.session.Access.Permission;
import io.warren.broker.session.Client;
import io.warren.broker.session.ClientListener;
import io.warren.broker.session.Session;
import io.warren.broker.session.SessionListener;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A client's sessions, its exclusive queues, and what it may touch. */
final class EngineClient implements Client {
  final VirtualHost host;
  final Access access;
  final Set<EngineSession> sessions = new LinkedHashSet<>();
  final Set<Queue> exclusiveQueues = new LinkedHashSet<>();

  private final ClientListener listener;

  EngineClient(VirtualHost host, Access access, ClientListener listener) {
    this.host = host;
    this.access = access;
    this.listener = listener;
  }

  @Override
  public Session openSession(SessionListener sessionListener) {
    if (!host.clients.contains(this)) {
      throw CONNECTION_FORCED.because("the connection is closed");
    }
    EngineSession session = new EngineSession(this, sessionListener);
    sessions.add(session);
    return session;
  }

  @Override
  public void close() {
    host.engine.guard.runUnlessStopped(this::leave);
  }

  void evict(BrokerException cause) {
    leave();
    Engine.callBack(() -> listener.evicted(cause));
  }

  private void leave() {
    host.clients.remove(this);
    List.copyOf(sessions).forEach(EngineSession::end);
    List.copyOf(exclusiveQueues).forEach(host.declarations::deleteQueue);
  }

  void own(Queue queue) {
    exclusiveQueues.add(queue);
    host.owners.put(queue, this);
  }

  void checkNotLockedOut(Queue queue) {
    if (queue.definition().exclusive() && !exclusiveQueues.contains(queue)) {
      throw lockedOut(queue);
    }
  }

  static BrokerException lockedOut(Queue queue) {
    return RESOURCE_LOCKED.because(
        ("cannot obtain exclusive access to locked %s. It belongs to another connection, or was"
                + " declared with another value of exclusive")
            .formatted(queue));
  }

  void checkQueue(Permission permission, String queue) {
    check(permission, "queue", queue);
  }

  void checkExchange(Permission permission, String exchange) {
    check(permission, "exchange", exchange.isEmpty() ? "amq.default" : exchange);
  }

  private void check(Permission permission, String kind, String resource) {
    if (!access.allows(permission, host.name(), resource)) {
      throw ACCESS_REFUSED.because(
          "%s access to %s refused for user '%s'"
              .formatted(
                  permission.name().toLowerCase(Locale.ROOT),
                  host.describe(kind, resource),
                  access.user()));
    }
  }
}
