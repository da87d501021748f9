package io.warren.tests.apps.troubled;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpException;
import io.warren.api.AmqpMessage;
import io.warren.api.RejectMessageException;
import io.warren.tests.fixture.TextServlet;
import jakarta.annotation.Resource;
import jakarta.ejb.ApplicationException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/** Passes each message on to the queue "done" in its transaction, then does what the text says. */
public abstract class Obedient {
  private static final List<String> CALLS = new CopyOnWriteArrayList<>();

  /** Answers with the deliveries since it was last asked, as "text#count@millis". */
  @WebServlet("/calls")
  public static class Calls extends TextServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected Object answer(String body) {
      String calls = String.join(",", CALLS);
      CALLS.clear();
      return calls;
    }
  }

  /** The container would commit after it. */
  @ApplicationException
  public static class Lenient extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Resource TransactionSynchronizationRegistry transaction;

  void handle(AmqpMessage message) {
    String text = message.text();
    CALLS.add(text + "#" + message.deliveryCount() + "@" + System.nanoTime() / 1_000_000);
    try (AmqpConnection connection = warren.connect()) {
      if (transaction.getTransactionStatus() != Status.STATUS_NO_TRANSACTION) {
        connection.send("done", message);
      }
      switch (text) {
        case "throw" -> throw new IllegalStateException("deliberate");
        case "lenient" -> throw new Lenient();
        case "rollback" -> transaction.setRollbackOnly();
        case "veto" -> enlistVeto();
        case "overrun" -> overrun(connection, message);
        case "overflow" -> connection.send("full", message);
        case "reject" -> throw new RejectMessageException("no such customer");
        case "{garbled" -> message.body(Map.class);
        default -> {
          if (text.endsWith("flaky") && message.deliveryCount() < 3) {
            transaction.setRollbackOnly();
          }
        }
      }
    }
  }

  private void overrun(AmqpConnection early, AmqpMessage message) {
    while (transaction.getTransactionStatus() == Status.STATUS_ACTIVE) {
      LockSupport.parkNanos(20_000_000);
    }
    // Time for a reaper to finish its rollback, which takes the connection out of the branch.
    LockSupport.parkNanos(200_000_000);
    for (var sender : List.of(early, warren.sender())) {
      try {
        sender.send("done", message);
      } catch (AmqpException refused) {
        System.out.println("A late send was refused: " + refused.getMessage());
      }
    }
  }

  @SuppressWarnings("BanJNDI") // The names are constants.
  private static void enlistVeto() {
    Object veto =
        Proxy.newProxyInstance(
            Obedient.class.getClassLoader(),
            new Class<?>[] {XAResource.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "prepare" -> throw new XAException(XAException.XA_RBINTEGRITY);
                  case "isSameRM", "equals" -> proxy == arguments[0];
                  case "setTransactionTimeout" -> false;
                  case "hashCode", "getTransactionTimeout" -> 0;
                  case "toString" -> "veto";
                  default -> null;
                });
    String name =
        System.getProperty("jboss.home.dir") != null
            ? "java:/TransactionManager"
            : "java:appserver/TransactionManager";
    try {
      TransactionManager manager = InitialContext.doLookup(name);
      manager.getTransaction().enlistResource((XAResource) veto);
    } catch (NamingException | RollbackException | SystemException e) {
      throw new RejectMessageException("cannot enlist", e);
    }
  }
}
