package io.warren.bench.server.app.warren;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.bench.server.app.Round;
import io.warren.bench.server.app.Sender;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJB;
import jakarta.ejb.MessageDriven;

/** Publishes each message again, in its delivery's transaction. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(propertyName = "queue", propertyValue = Round.RELAY))
@SuppressWarnings("NullAway.Init")
public class WarrenRelay implements AmqpListener {
  @EJB Sender sender;

  @Override
  public void onMessage(AmqpMessage message) {
    sender.send(Round.SINK, Round.current().arrive(Round.RELAY, message.bytes()), 1);
  }
}
