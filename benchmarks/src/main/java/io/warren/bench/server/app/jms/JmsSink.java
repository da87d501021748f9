package io.warren.bench.server.app.jms;

import io.warren.bench.server.app.Round;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Only takes note of each message. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(
            propertyName = "destinationLookup",
            propertyValue = JmsSender.QUEUES + Round.SINK))
public class JmsSink implements MessageListener {

  @Override
  public void onMessage(Message message) {
    Round.current().arrive(Round.SINK, JmsSender.body(message));
  }
}
