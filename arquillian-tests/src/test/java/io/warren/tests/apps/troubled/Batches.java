package io.warren.tests.apps.troubled;

import io.warren.api.AmqpBatchListener;
import io.warren.api.AmqpMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import java.util.List;

@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "batches"),
      @ActivationConfigProperty(propertyName = "batchSize", propertyValue = "8"),
      @ActivationConfigProperty(propertyName = "batchWait", propertyValue = "1h"),
      @ActivationConfigProperty(propertyName = "maxAttempts", propertyValue = "1")
    })
public class Batches extends Obedient implements AmqpBatchListener {
  @Override
  public void onMessages(List<AmqpMessage> messages) {
    messages.forEach(this::handle);
  }
}
