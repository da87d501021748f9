package io.warren.tests.apps.troubled;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

/** On Payara, a descriptor gives it a transaction timeout of one second. */
@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "impatient"),
      @ActivationConfigProperty(
          propertyName = "queueArguments",
          propertyValue = "x-dead-letter-exchange=, x-dead-letter-routing-key=dead"),
      @ActivationConfigProperty(propertyName = "maxAttempts", propertyValue = "2"),
      @ActivationConfigProperty(propertyName = "retryDelay", propertyValue = "100ms"),
      @ActivationConfigProperty(propertyName = "retryJitter", propertyValue = "0")
    })
public class Impatient extends Obedient implements AmqpListener {
  @Override
  public void onMessage(AmqpMessage message) {
    handle(message);
  }
}
