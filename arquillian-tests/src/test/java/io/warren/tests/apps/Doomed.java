package io.warren.tests.apps;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import java.util.concurrent.locks.LockSupport;

/** Waits to be killed: always with "killer", and with any other message on its first attempt. */
@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "doomed"),
      @ActivationConfigProperty(propertyName = "maxAttempts", propertyValue = "2")
    })
public class Doomed implements AmqpListener {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Override
  public void onMessage(AmqpMessage message) {
    System.out.println("Handling " + message.text() + "#" + message.deliveryCount());
    while (message.text().equals("killer") || message.deliveryCount() == 1) {
      LockSupport.park();
    }
    warren.sender().send("done", message);
  }
}
