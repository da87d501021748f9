package io.warren.tests.apps.troubled;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;

@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "bean-managed"),
      @ActivationConfigProperty(propertyName = "maxAttempts", propertyValue = "2"),
      @ActivationConfigProperty(propertyName = "retryDelay", propertyValue = "10ms")
    })
@TransactionManagement(TransactionManagementType.BEAN)
public class BeanManaged extends Obedient implements AmqpListener {
  @Override
  public void onMessage(AmqpMessage message) {
    handle(message);
  }
}
