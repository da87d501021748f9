package io.warren.extension.extras;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "misspelt"),
      @ActivationConfigProperty(propertyName = "concurency", propertyValue = "1")
    })
public class MisspeltListener implements AmqpListener {
  @Override
  public void onMessage(AmqpMessage message) {}
}
