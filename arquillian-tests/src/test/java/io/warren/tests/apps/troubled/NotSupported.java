package io.warren.tests.apps.troubled;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;

@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "not-supported"),
      @ActivationConfigProperty(propertyName = "maxAttempts", propertyValue = "2"),
      @ActivationConfigProperty(propertyName = "retryDelay", propertyValue = "10ms")
    })
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class NotSupported extends Obedient implements AmqpListener {
  @Override
  public void onMessage(AmqpMessage message) {
    handle(message);
  }
}
