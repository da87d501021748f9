package io.warren.tests.apps;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpException;
import io.warren.api.AmqpMessage;
import io.warren.tests.fixture.TextServlet;
import jakarta.annotation.Resource;
import jakarta.ejb.EJB;
import jakarta.servlet.annotation.WebServlet;
import java.time.Duration;

/** An application that is hard on a pool of two connections. It sends to the queue "pooled". */
public final class SmallPool {
  static final String FACTORY = "java:app/amqp/Small";

  private SmallPool() {}

  /** Rolls back without filling the server's log. */
  @jakarta.ejb.ApplicationException(rollback = true)
  public static class Refusal extends Exception {
    private static final long serialVersionUID = 1;
  }

  /** For the body "FROM TO", sends those numbers and answers how many were refused. */
  @WebServlet("/send")
  public static class Sends extends TextServlet {
    private static final long serialVersionUID = 1;

    @EJB PooledSender sender;

    @Override
    protected Object answer(String body) {
      String[] range = body.split(" ", -1);
      int refused = 0;
      for (int n = Integer.parseInt(range[0]); n < Integer.parseInt(range[1]); n++) {
        try {
          sender.send(n);
        } catch (Refusal expected) {
          refused++;
        }
      }
      return refused;
    }
  }

  /** Needs both connections at once, so it fails if the pool has lost one. */
  @WebServlet("/both")
  public static class Both extends TextServlet {
    private static final long serialVersionUID = 1;

    @EJB PooledSender sender;

    @Override
    protected Object answer(String body) {
      sender.sendAround(() -> sender.sendAround(() -> {}));
      return "done";
    }
  }

  /** Uses a connection on an interrupted thread, and answers whether it is still interrupted. */
  @WebServlet("/interrupted")
  public static class Interrupted extends TextServlet {
    private static final long serialVersionUID = 1;

    @Resource(lookup = FACTORY)
    AmqpConnectionFactory warren;

    @Override
    protected Object answer(String body) {
      boolean sent = false;
      try (AmqpConnection connection = warren.connect()) {
        Thread.currentThread().interrupt();
        connection.send("pooled", AmqpMessage.ofText("interrupted"));
        sent = true;
        connection.receive("go", Duration.ofMinutes(10));
      } catch (AmqpException expected) {
        return (sent ? "sent" : "refused") + ", interrupted " + Thread.interrupted();
      }
      return "the wait was not interrupted";
    }
  }
}
