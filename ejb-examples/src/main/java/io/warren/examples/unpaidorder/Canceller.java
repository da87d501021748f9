package io.warren.examples.unpaidorder;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.api.RejectMessageException;
import io.warren.examples.Journal;
import io.warren.examples.order.PurchaseOrder;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** Hears of each order when its time is up, and cancels it unless it was paid. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(propertyName = "queue", propertyValue = "orders.due"))
public class Canceller implements AmqpListener {
  @PersistenceContext EntityManager database;
  @Inject Journal journal;

  @Override
  public void onMessage(AmqpMessage deadline) {
    PurchaseOrder order = database.find(PurchaseOrder.class, deadline.text());
    if (order == null) {
      throw new RejectMessageException("There is no order " + deadline.text());
    }
    order.conclude(PurchaseOrder.Status.CANCELLED);
    journal.add("unpaid-order", "time is up: " + order);
  }
}
