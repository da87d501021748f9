package io.warren.bench.server.app.warren;

import io.warren.api.AmqpBatchListener;
import io.warren.api.AmqpMessage;
import io.warren.bench.server.app.Round;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import java.util.List;

/** Takes note of up to 100 messages in each transaction. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(propertyName = "queue", propertyValue = Round.BATCH))
public class WarrenBatchSink implements AmqpBatchListener {

  @Override
  public void onMessages(List<AmqpMessage> messages) {
    messages.forEach(message -> Round.current().arrive(Round.BATCH, message.bytes()));
  }
}
