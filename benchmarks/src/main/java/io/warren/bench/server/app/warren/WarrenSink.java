package io.warren.bench.server.app.warren;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.bench.server.app.Round;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

/** Only takes note of each message. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(propertyName = "queue", propertyValue = Round.SINK))
public class WarrenSink implements AmqpListener {

  @Override
  public void onMessage(AmqpMessage message) {
    Round.current().arrive(Round.SINK, message.bytes());
  }
}
