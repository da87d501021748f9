package io.warren.bench.server.app.jms;

import io.warren.bench.server.app.Round;
import io.warren.bench.server.app.Rows;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJB;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Inserts a row for each message, which takes a two-phase commit. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(
            propertyName = "destinationLookup",
            propertyValue = JmsSender.QUEUES + Round.INSERT))
@SuppressWarnings("NullAway.Init")
public class JmsInserter implements MessageListener {
  @EJB Rows rows;

  @Override
  public void onMessage(Message message) {
    rows.insert(Round.current().arrive(Round.INSERT, JmsSender.body(message)));
  }
}
