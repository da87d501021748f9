package io.warren.examples.workqueue;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.examples.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;

/** Four instances share the queue, which is created when the bean is deployed. */
@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "photos"),
      @ActivationConfigProperty(propertyName = "concurrency", propertyValue = "4")
    })
public class Resizer implements AmqpListener {
  @Inject Journal journal;

  @Override
  public void onMessage(AmqpMessage job) {
    journal.add("work-queue", "resized " + job.text());
  }
}
