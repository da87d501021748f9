package io.warren.examples.logrouting;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.examples.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;

/** Gets every event, in the order of publishing. */
@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "logs.archive"),
      @ActivationConfigProperty(propertyName = "exchange", propertyValue = "logs"),
      @ActivationConfigProperty(propertyName = "bindingKeys", propertyValue = "#"),
      @ActivationConfigProperty(propertyName = "order", propertyValue = "queue")
    })
public class Archiver implements AmqpListener {
  @Inject Journal journal;

  @Override
  public void onMessage(AmqpMessage event) {
    journal.add("log-routing", "archived: " + event.routingKey() + " " + event.text());
  }
}
