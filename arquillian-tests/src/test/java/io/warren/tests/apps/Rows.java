package io.warren.tests.apps;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpMessage;
import io.warren.tests.fixture.TextServlet;
import jakarta.annotation.Resource;
import jakarta.ejb.EJBException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.transaction.UserTransaction;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/**
 * An application that puts a message's id into a table, in one transaction with the broker. Each
 * thread takes the id as its name, by which a crash point can find it.
 */
public final class Rows {
  public static final String DATA_SOURCE = "jdbc/ledger";

  /** Consumed by {@link Recorder}. */
  public static final String RECORD = "rows.record";

  /** Consumed by {@link Forwarder}. */
  public static final String FORWARD = "rows.forward";

  /** Gets a message for each row of {@link Forwarder} and {@link Sender}. Declare it first. */
  public static final String OUT = "rows.out";

  private Rows() {}

  @SuppressWarnings("BanJNDI") // No @Resource lookup suits both servers' names for a pool.
  static void insert(String id) {
    Thread.currentThread().setName(id);
    try (Connection connection = InitialContext.<DataSource>doLookup(DATA_SOURCE).getConnection();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO ledger VALUES (?)")) {
      insert.setString(1, id);
      insert.executeUpdate();
    } catch (SQLException | NamingException e) {
      throw new EJBException(e);
    }
  }

  /** Outbound: inserts and publishes the posted id, in the other order if it has "send-first". */
  @WebServlet("/send")
  public static class Sender extends TextServlet {
    private static final long serialVersionUID = 1;

    @Resource(lookup = AmqpConnectionFactory.DEFAULT)
    AmqpConnectionFactory warren;

    @Resource UserTransaction transaction;

    @Override
    protected Object answer(String id) throws Exception {
      transaction.begin();
      if (id.contains("send-first")) {
        warren.sender().send(OUT, AmqpMessage.ofText(id));
        insert(id);
      } else {
        insert(id);
        warren.sender().send(OUT, AmqpMessage.ofText(id));
      }
      transaction.commit();
      return id;
    }
  }
}
