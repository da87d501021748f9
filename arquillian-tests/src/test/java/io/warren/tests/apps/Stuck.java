package io.warren.tests.apps;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import java.util.concurrent.CountDownLatch;

/** Publishes, then never returns unless it is interrupted. */
@MessageDriven(
    activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "relay"))
public class Stuck implements AmqpListener {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Override
  public void onMessage(AmqpMessage message) {
    warren.sender().send("relayed", AmqpMessage.ofText("must not escape"));
    System.out.println("Stuck on " + message.text());
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      throw new EJBException(e);
    }
  }
}
