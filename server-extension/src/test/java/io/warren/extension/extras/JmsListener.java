package io.warren.extension.extras;

import io.warren.api.AmqpMessage;
import io.warren.api.AmqpSender;
import io.warren.extension.shop.OrderListener.Order;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Passes orders from Artemis to Warren. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(
            propertyName = "destinationLookup",
            propertyValue = "java:/jms/queue/ExpiryQueue"))
public class JmsListener implements MessageListener {
  @Inject AmqpSender sender;

  @Override
  public void onMessage(Message message) {
    try {
      sender.send("orders", AmqpMessage.ofJson(new Order(message.getBody(String.class))));
    } catch (JMSException e) {
      throw new IllegalStateException(e);
    }
  }
}
