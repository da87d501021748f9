package io.warren.bench.server.app.warren;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.bench.server.app.Round;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;

/** Only takes note of each message, outside any transaction. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(propertyName = "queue", propertyValue = Round.PLAIN))
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class WarrenPlainSink implements AmqpListener {

  @Override
  public void onMessage(AmqpMessage message) {
    Round.current().arrive(Round.PLAIN, message.bytes());
  }
}
