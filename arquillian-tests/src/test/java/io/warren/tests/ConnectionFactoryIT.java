package io.warren.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpQueue;
import io.warren.api.AmqpTimeoutException;
import io.warren.api.UnroutableMessageException;
import io.warren.tests.apps.Greeter;
import io.warren.tests.fixture.Archives;
import jakarta.transaction.UserTransaction;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The outbound API under each container's pool and transaction manager. Runs in the server. */
@ExtendWith(ArquillianExtension.class)
class ConnectionFactoryIT {
  private static final Duration LONG = Duration.ofMinutes(2);

  private final String queue = "outbound-" + UUID.randomUUID();
  private AmqpConnectionFactory warren;
  private UserTransaction transaction;

  @Deployment
  static WebArchive archive() {
    return Archives.war("outbound", Greeter.class);
  }

  @BeforeEach
  @SuppressWarnings("BanJNDI") // The names are constants.
  void lookUp() throws NamingException {
    warren = InitialContext.doLookup(AmqpConnectionFactory.DEFAULT);
    transaction = InitialContext.doLookup("java:comp/UserTransaction");
  }

  private AmqpConnection connectAndDeclare() {
    AmqpConnection connection = warren.connect();
    connection.declare(AmqpQueue.named(queue));
    return connection;
  }

  private Optional<String> next() {
    try (AmqpConnection connection = warren.connect()) {
      return connection.receive(queue, Duration.ZERO).map(AmqpMessage::text);
    }
  }

  @Test
  void aReceiveFollowsTheTransaction() throws Exception {
    try (AmqpConnection connection = connectAndDeclare()) {
      connection.send(queue, AmqpMessage.ofText("first"));
      connection.send(queue, AmqpMessage.ofText("second"));
    }

    transaction.begin();
    assertEquals(Optional.of("first"), next());
    transaction.rollback();

    transaction.begin();
    assertEquals(Optional.of("first"), next());
    transaction.commit();

    assertEquals(Optional.of("second"), next());
    assertEquals(Optional.empty(), next());
  }

  @Test
  void aConnectionOpenedEarlierJoinsTheTransaction() throws Exception {
    try (AmqpConnection connection = connectAndDeclare()) {
      transaction.begin();
      connection.send(queue, AmqpMessage.ofText("rolled back"));
      transaction.rollback();
      connection.send(queue, AmqpMessage.ofText("afterwards"));
    }

    assertEquals(Optional.of("afterwards"), next());
  }

  @Test
  void twoOpenConnectionsShareTheTransaction() throws Exception {
    transaction.begin();
    try (AmqpConnection one = connectAndDeclare();
        AmqpConnection two = warren.connect()) {
      one.send(queue, AmqpMessage.ofText("one"));
      two.send(queue, AmqpMessage.ofText("two"));
      assertEquals(0, one.findQueue(queue).orElseThrow().messages());
    }
    transaction.commit();

    assertEquals(Optional.of("one"), next());
    assertEquals(Optional.of("two"), next());
  }

  @Test
  void aRequestInATransactionGetsItsReply() throws Exception {
    transaction.begin();
    AmqpMessage reply = warren.sender().request("greetings", AmqpMessage.ofText("Ada"), LONG);
    transaction.commit();

    assertEquals("Hello, Ada", reply.text());
  }

  @Test
  void aRequestThatNobodyAnswersTimesOut() {
    try (AmqpConnection connection = connectAndDeclare()) {
      assertThrows(
          AmqpTimeoutException.class,
          () -> connection.request(queue, AmqpMessage.ofText("?"), Duration.ofMillis(50)));
    }
  }

  @Test
  void anUnroutableSendThrowsAndLeavesTheTransactionUsable() throws Exception {
    transaction.begin();
    try (AmqpConnection connection = connectAndDeclare()) {
      Exception refusal =
          assertThrows(
              UnroutableMessageException.class,
              () -> connection.send("nowhere", AmqpMessage.ofText("lost")));
      assertTrue(refusal.getMessage().contains("nowhere"), refusal.getMessage());
      connection.send(queue, AmqpMessage.ofText("kept"));
    }
    transaction.commit();

    assertEquals(Optional.of("kept"), next());
  }

  @Test
  void aLocalTransactionIsAllOrNothing() {
    try (AmqpConnection connection = connectAndDeclare()) {
      assertThrows(
          IllegalStateException.class,
          () ->
              connection.inTransaction(
                  () -> {
                    connection.send(queue, AmqpMessage.ofText("abandoned"));
                    throw new IllegalStateException("deliberate");
                  }));
      connection.inTransaction(() -> connection.send(queue, AmqpMessage.ofText("finished")));
    }

    assertEquals(Optional.of("finished"), next());
  }

  @Test
  void aTemporaryQueueGoesWhenItsConnectionReturnsToThePool() {
    String temporary;
    try (AmqpConnection connection = warren.connect()) {
      temporary = connection.declareTemporaryQueue();
      assertTrue(connection.findQueue(temporary).isPresent());
    }

    try (AmqpConnection connection = warren.connect()) {
      assertEquals(Optional.empty(), connection.findQueue(temporary));
    }
  }
}
