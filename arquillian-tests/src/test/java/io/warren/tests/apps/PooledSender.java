package io.warren.tests.apps;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpException;
import io.warren.api.AmqpMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.resource.ConnectionFactoryDefinition;
import jakarta.resource.spi.TransactionSupport.TransactionSupportLevel;

/** Sends from a pool of two, in a transaction of its own. */
@Stateless
@ConnectionFactoryDefinition(
    name = SmallPool.FACTORY,
    interfaceName = "io.warren.api.AmqpConnectionFactory",
    resourceAdapter = "warren",
    transactionSupport = TransactionSupportLevel.XATransaction,
    minPoolSize = 0,
    maxPoolSize = 2)
@TransactionAttribute(TransactionAttributeType.REQUIRES_NEW)
public class PooledSender {
  @Resource(lookup = SmallPool.FACTORY)
  AmqpConnectionFactory warren;

  /** Fails after sending if the number ends in 7, and in the broker if it ends in 9. */
  public void send(int number) throws SmallPool.Refusal {
    try (AmqpConnection connection = warren.connect()) {
      connection.send("pooled", AmqpMessage.ofText(String.valueOf(number)));
      if (number % 10 == 7) {
        throw new SmallPool.Refusal();
      } else if (number % 10 == 9) {
        connection.send("nowhere", AmqpMessage.ofText("unroutable"));
      }
    } catch (AmqpException e) {
      throw new SmallPool.Refusal();
    }
  }

  /** Sends while this transaction holds the pool's other connection. */
  public void sendAround(Runnable inner) {
    try (AmqpConnection connection = warren.connect()) {
      connection.send("pooled", AmqpMessage.ofText("outer"));
      inner.run();
    }
  }
}
