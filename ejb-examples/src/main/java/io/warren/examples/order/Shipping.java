package io.warren.examples.order;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.examples.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** Takes the message and updates the row, again in one transaction. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(propertyName = "queue", propertyValue = "orders.placed"))
public class Shipping implements AmqpListener {
  @PersistenceContext EntityManager database;
  @Inject Journal journal;

  @Override
  public void onMessage(AmqpMessage message) {
    PurchaseOrder order = database.find(PurchaseOrder.class, message.text());
    if (order == null) {
      // XA commits its resources one after the other, so a message can be a moment ahead of its
      // row. The exception brings it back for another attempt.
      throw new IllegalStateException("Order " + message.text() + " is not visible yet");
    }
    order.conclude(PurchaseOrder.Status.SHIPPED);
    journal.add("order", order.toString());
  }
}
