package io.warren.examples.gateway;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.examples.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** Takes one record at a time, slowly. A burst waits in the queue. */
@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "requests"),
      @ActivationConfigProperty(propertyName = "concurrency", propertyValue = "1")
    })
public class Analyser implements AmqpListener {
  private static final Duration EFFORT = Duration.ofMillis(200);

  @Inject Journal journal;

  @Override
  public void onMessage(AmqpMessage message) {
    RequestRecord seen = message.body(RequestRecord.class);
    LockSupport.parkNanos(EFFORT.toNanos());
    long behind = Duration.between(seen.receivedAt(), Instant.now()).toMillis();
    journal.add(
        "gateway", "analysed " + seen.request() + ", " + behind + " ms after it was served");
  }
}
