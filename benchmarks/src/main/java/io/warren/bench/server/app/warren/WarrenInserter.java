package io.warren.bench.server.app.warren;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.bench.server.app.Round;
import io.warren.bench.server.app.Rows;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJB;
import jakarta.ejb.MessageDriven;

/** Inserts a row for each message, which takes a two-phase commit. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(propertyName = "queue", propertyValue = Round.INSERT))
@SuppressWarnings("NullAway.Init")
public class WarrenInserter implements AmqpListener {
  @EJB Rows rows;

  @Override
  public void onMessage(AmqpMessage message) {
    rows.insert(Round.current().arrive(Round.INSERT, message.bytes()));
  }
}
