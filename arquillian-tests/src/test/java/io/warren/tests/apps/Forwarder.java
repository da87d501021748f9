package io.warren.tests.apps;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

/** Inbound and outbound: consumes, inserts and publishes. */
@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = Rows.FORWARD),
      @ActivationConfigProperty(propertyName = "maxAttempts", propertyValue = "100"),
      @ActivationConfigProperty(propertyName = "retryMultiplier", propertyValue = "1")
    })
public class Forwarder implements AmqpListener {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Override
  public void onMessage(AmqpMessage message) {
    Rows.insert(message.text());
    warren.sender().send(Rows.OUT, AmqpMessage.ofText(message.text()));
  }
}
