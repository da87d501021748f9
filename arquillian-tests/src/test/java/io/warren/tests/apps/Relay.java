package io.warren.tests.apps;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

/** Passes each message on to the queue "relayed", with its delivery count. */
@MessageDriven(
    activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "relay"))
public class Relay implements AmqpListener {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Override
  public void onMessage(AmqpMessage message) {
    String text = message.text() + " on attempt " + message.deliveryCount();
    warren.sender().send("relayed", AmqpMessage.ofText(text));
  }
}
