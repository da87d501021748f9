package io.warren.examples.logrouting;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.examples.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;

/** Gets the errors of every source, and everything about security. */
@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "logs.pager"),
      @ActivationConfigProperty(propertyName = "exchange", propertyValue = "logs"),
      @ActivationConfigProperty(propertyName = "bindingKeys", propertyValue = "*.error, security.#")
    })
public class Pager implements AmqpListener {
  @Inject Journal journal;

  @Override
  public void onMessage(AmqpMessage event) {
    journal.add("log-routing", "paged: " + event.routingKey() + " " + event.text());
  }
}
