package io.warren.extension.shop;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.api.RejectMessageException;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;

@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "orders"),
      @ActivationConfigProperty(propertyName = "order", propertyValue = "queue")
    })
public class OrderListener implements AmqpListener {
  @Inject Journal journal;

  public record Order(String item) {}

  @Override
  public void onMessage(AmqpMessage message) {
    String item = message.body(Order.class).item();
    if (item.equals("fragile") && !journal.read().contains("dropped")) {
      journal.add("dropped");
      throw new RejectMessageException("dropped it");
    }
    journal.add(item);
  }
}
