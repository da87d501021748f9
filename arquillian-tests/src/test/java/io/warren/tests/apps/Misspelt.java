package io.warren.tests.apps;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

/** Must not deploy. */
@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "idle"),
      @ActivationConfigProperty(propertyName = "concurency", propertyValue = "4")
    })
public class Misspelt implements AmqpListener {
  @Override
  public void onMessage(AmqpMessage message) {}
}
