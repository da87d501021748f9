package io.warren.tests.apps.troubled;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "keyed"),
      @ActivationConfigProperty(propertyName = "order", propertyValue = "header:account"),
      @ActivationConfigProperty(propertyName = "retryDelay", propertyValue = "10ms")
    })
public class Keyed extends Obedient implements AmqpListener {
  @Override
  public void onMessage(AmqpMessage message) {
    handle(message);
  }
}
