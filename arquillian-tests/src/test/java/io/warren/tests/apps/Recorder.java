package io.warren.tests.apps;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

/** Inbound: consumes and inserts. */
@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = Rows.RECORD),
      @ActivationConfigProperty(propertyName = "maxAttempts", propertyValue = "100"),
      @ActivationConfigProperty(propertyName = "retryMultiplier", propertyValue = "1")
    })
public class Recorder implements AmqpListener {
  @Override
  public void onMessage(AmqpMessage message) {
    Rows.insert(message.text());
  }
}
