package io.warren.ra.outbound;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpException;
import io.warren.api.AmqpMessage;
import io.warren.api.IfUnroutable;
import io.warren.ra.link.Changes;
import io.warren.ra.link.Demand;
import io.warren.ra.link.Link;
import io.warren.ra.link.ListenerThread;
import io.warren.ra.link.Messages;
import io.warren.ra.link.Received;
import io.warren.ra.link.Send;
import io.warren.ra.platform.Tracing;
import io.warren.ra.xa.UnitOfWork;
import jakarta.transaction.Status;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** An application's hold on a pooled connection. */
public final class ConnectionHandle extends TopologyOperations implements AmqpConnection {
  private final List<String> temporaryQueues = new CopyOnWriteArrayList<>();
  private volatile @Nullable PooledConnection owner;
  private @Nullable AmqpConnectionFactory factory;

  ConnectionHandle(PooledConnection owner) {
    this.owner = owner;
  }

  void borrowedFrom(AmqpConnectionFactory factory) {
    this.factory = factory;
  }

  private PooledConnection owner() {
    PooledConnection current = owner;
    if (current == null) {
      throw new AmqpException("The connection is closed");
    }
    return current;
  }

  @Override
  Link link() {
    return owner().link();
  }

  @Override
  public void publish(
      String exchange, String routingKey, AmqpMessage message, IfUnroutable ifUnroutable) {
    inCurrentTransaction(
        (connection, work) -> {
          Send send = send(connection, exchange, routingKey, message, ifUnroutable);
          if (work == null) {
            connection.backend().commit(Changes.of(send));
          } else {
            send.link().check(send);
            work.send(send);
          }
          return send;
        });
  }

  @Override
  public AmqpMessage request(
      String exchange, String routingKey, AmqpMessage request, Duration timeout) {
    PooledConnection connection = owner();
    checkNotRolledBack(connection.transactionStatus());
    return connection
        .requests()
        .exchange(
            connection.link(),
            request,
            timeout,
            addressed -> {
              Send send = send(connection, exchange, routingKey, addressed, IfUnroutable.FAIL);
              connection.backend().commit(Changes.of(send));
            });
  }

  /** Every message that leaves an application passes through here. */
  private static Send send(
      PooledConnection connection,
      String exchange,
      String routingKey,
      AmqpMessage message,
      IfUnroutable ifUnroutable) {
    return new Send(
        connection.link(),
        Messages.toWire(exchange, routingKey, Tracing.stamp(message)),
        ifUnroutable != IfUnroutable.DISCARD,
        connection.sendTimeout(),
        ListenerThread.isCurrent());
  }

  @Override
  public Optional<AmqpMessage> receive(String queue, Duration timeout) {
    long deadline = Mailbox.deadline(timeout);
    return inCurrentTransaction(
        (connection, work) -> {
          // A temporary queue is private to this handle's own link.
          Link link = link();
          Received received = link.get(queueName(queue));
          if (received == null && !timeout.isZero()) {
            received = await(link, queue, deadline);
          }
          return Optional.ofNullable(received).map(found -> accept(connection, work, found));
        });
  }

  private static @Nullable Received await(Link link, String queue, long deadline) {
    Mailbox mailbox = new Mailbox(queue);
    String tag = link.consume(Demand.single(queue), mailbox);
    try {
      return mailbox.await(deadline);
    } finally {
      if (link.isOpen()) {
        link.cancel(tag);
      }
      Received late = mailbox.poll();
      if (late != null) {
        late.release();
      }
    }
  }

  private static AmqpMessage accept(
      PooledConnection connection, @Nullable UnitOfWork work, Received received) {
    try {
      AmqpMessage message = Messages.fromWire(received, received.failures());
      if (work == null) {
        connection.backend().commit(Changes.of(received));
      } else {
        work.consume(received);
      }
      return message;
    } catch (RuntimeException e) {
      received.release();
      throw e;
    }
  }

  @Override
  public void inTransaction(Runnable body) {
    PooledConnection connection = owner();
    if (connection.work() != null || connection.transactionStatus() == Status.STATUS_ACTIVE) {
      body.run();
    } else {
      checkNotRolledBack(connection.transactionStatus());
      connection.transact(body);
    }
  }

  /** Runs an operation with the caller's transaction, or with null if there is none. */
  private <T> T inCurrentTransaction(
      BiFunction<PooledConnection, @Nullable UnitOfWork, T> operation) {
    PooledConnection connection = owner();
    UnitOfWork work = connection.work();
    if (work != null) {
      return operation.apply(connection, work);
    }
    int status = connection.transactionStatus();
    checkNotRolledBack(status);
    if (status != Status.STATUS_ACTIVE || factory == null) {
      return operation.apply(connection, null);
    }
    // The handle is older than the transaction, and the container has not enlisted it.
    try (ConnectionHandle fresh = (ConnectionHandle) factory.connect()) {
      PooledConnection enlisted = fresh.owner();
      UnitOfWork joined = enlisted.work();
      if (joined == null) {
        checkNotRolledBack(enlisted.transactionStatus());
        throw new AmqpException("The container does not let a connection join this transaction");
      }
      return operation.apply(enlisted, joined);
    }
  }

  /** A timeout takes the connection out of its transaction while the bean is still running. */
  private static void checkNotRolledBack(int status) {
    if (status == Status.STATUS_MARKED_ROLLBACK
        || status == Status.STATUS_ROLLING_BACK
        || status == Status.STATUS_ROLLEDBACK) {
      throw new AmqpException("The transaction is being rolled back; it may have timed out");
    }
  }

  @Override
  public String declareTemporaryQueue() {
    String name = link().topology(topology -> topology.declareQueue(Requests.PRIVATE_QUEUE)).name();
    temporaryQueues.add(name);
    return name;
  }

  @Override
  public void close() {
    PooledConnection connection = owner;
    if (connection != null) {
      try {
        invalidate();
      } finally {
        connection.closed(this);
      }
    }
  }

  void invalidate() {
    PooledConnection connection = owner;
    try {
      if (connection != null && !connection.isStale()) {
        temporaryQueues.forEach(this::deleteQueue);
      }
    } finally {
      owner = null;
    }
  }

  @Nullable PooledConnection moveTo(PooledConnection next) {
    PooledConnection previous = owner;
    owner = next;
    return previous;
  }
}
