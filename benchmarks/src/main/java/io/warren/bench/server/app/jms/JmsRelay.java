package io.warren.bench.server.app.jms;

import io.warren.bench.server.app.Round;
import io.warren.bench.server.app.Sender;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJB;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Publishes each message again, in its delivery's transaction. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(
            propertyName = "destinationLookup",
            propertyValue = JmsSender.QUEUES + Round.RELAY))
@SuppressWarnings("NullAway.Init")
public class JmsRelay implements MessageListener {
  @EJB Sender sender;

  @Override
  public void onMessage(Message message) {
    sender.send(Round.SINK, Round.current().arrive(Round.RELAY, JmsSender.body(message)), 1);
  }
}
