package io.warren.ra.remote;

import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpQueue;
import io.warren.ra.Container;
import io.warren.ra.TestXid;
import jakarta.resource.spi.ManagedConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server that reaches a broker over a faulty network, and two empty queues of its own there. */
@Timeout(120)
abstract class RemoteFixture {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  final String in = "in-" + UUID.randomUUID();
  final String out = "out-" + UUID.randomUUID();
  @TempDir Path directory;
  Relay network;
  Container container;
  AmqpConnection connection;

  /** Starts the broker if need be. */
  abstract int brokerPort();

  abstract void stopBroker();

  @BeforeEach
  void connect() throws Exception {
    network = new Relay(brokerPort());
    container = server("first");
    connection = container.connect();
    connection.declare(AmqpQueue.named(in));
    connection.declare(AmqpQueue.named(out));
  }

  @AfterEach
  void disconnect() throws Exception {
    container.close();
    network.close();
    stopBroker();
  }

  Container server(String name) throws Exception {
    return new Container(directory.resolve(name), "remote-addresses=" + network.address());
  }

  long depth(String queue) {
    return connection.findQueue(queue).orElseThrow().messages();
  }

  static ConditionFactory eventually() {
    return Awaitility.await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10));
  }

  /** A branch whose work has ended. */
  record Work(XAResource resource, Xid xid) {
    static Work of(Container server, Consumer<AmqpConnection> body) throws Exception {
      ManagedConnection managed = server.managedConnection();
      Work work = new Work(managed.getXAResource(), TestXid.next());
      work.resource.start(work.xid, TMNOFLAGS);
      body.accept((AmqpConnection) managed.getConnection(null, null));
      work.resource.end(work.xid, TMSUCCESS);
      return work;
    }

    Work prepare() throws XAException {
      assertThat(resource.prepare(xid)).isEqualTo(XAResource.XA_OK);
      return this;
    }

    void commit() throws XAException {
      resource.commit(xid, false);
    }

    void rollback() throws XAException {
      resource.rollback(xid);
    }
  }

  /** Puts a message into {@link #in}, and moves it to {@link #out} in a branch. */
  Work move(String text) throws Exception {
    container.fill(in, text);
    return Work.of(container, it -> it.send(out, it.receive(in, PATIENCE).orElseThrow()));
  }

  Work send(String text) throws Exception {
    return Work.of(container, it -> it.send(out, AmqpMessage.ofText(text)));
  }

  static void assertFails(int code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(XAException.class, e -> assertThat(e.errorCode).isEqualTo(code));
  }
}
