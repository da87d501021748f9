package io.warren.tests.apps.troubled;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "managed"),
      @ActivationConfigProperty(
          propertyName = "queueArguments",
          propertyValue = "x-dead-letter-exchange=, x-dead-letter-routing-key=dead"),
      @ActivationConfigProperty(propertyName = "maxAttempts", propertyValue = "3"),
      @ActivationConfigProperty(propertyName = "retryDelay", propertyValue = "100ms"),
      @ActivationConfigProperty(propertyName = "retryJitter", propertyValue = "0")
    })
public class Managed extends Obedient implements AmqpListener {
  @Override
  public void onMessage(AmqpMessage message) {
    handle(message);
  }
}
