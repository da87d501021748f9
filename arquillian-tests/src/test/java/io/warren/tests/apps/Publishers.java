package io.warren.tests.apps;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpMessage;
import io.warren.tests.fixture.TextServlet;
import jakarta.annotation.Resource;
import jakarta.resource.ConnectionFactoryDefinition;
import jakarta.servlet.annotation.WebServlet;
import jakarta.transaction.UserTransaction;
import javax.naming.InitialContext;

/** For the body "JNDI_NAME QUEUE", sends through that factory in each way that can end. */
@WebServlet("/publish")
@ConnectionFactoryDefinition(
    name = Publishers.XA,
    interfaceName = "io.warren.api.AmqpConnectionFactory",
    resourceAdapter = "warren")
@ConnectionFactoryDefinition(
    name = Publishers.LOCAL,
    interfaceName = "io.warren.api.AmqpConnectionFactory",
    resourceAdapter = "warren",
    properties = "transactions=local")
@ConnectionFactoryDefinition(
    name = Publishers.NONE,
    interfaceName = "io.warren.api.AmqpConnectionFactory",
    resourceAdapter = "warren",
    properties = "transactions=none")
public class Publishers extends TextServlet {
  public static final String XA = "java:app/amqp/Xa";
  public static final String LOCAL = "java:app/amqp/Local";
  public static final String NONE = "java:app/amqp/None";

  private static final long serialVersionUID = 1;

  @Resource UserTransaction transaction;

  @Override
  @SuppressWarnings("BanJNDI") // The test itself chooses the name.
  protected Object answer(String body) throws Exception {
    String[] words = body.split(" ", -1);
    AmqpConnectionFactory factory = InitialContext.doLookup(words[0]);
    String queue = words[1];

    transaction.begin();
    factory.sender().send(queue, AmqpMessage.ofText("rolled back"));
    transaction.rollback();

    transaction.begin();
    factory.sender().send(queue, AmqpMessage.ofText("committed"));
    factory.sender().send(queue, AmqpMessage.ofText("committed with it"));
    transaction.commit();

    factory.sender().send(queue, AmqpMessage.ofText("without a transaction"));
    return "done";
  }
}
