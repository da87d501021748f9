package io.warren.extension.extras;

import io.opentelemetry.api.trace.Span;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.extension.shop.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;

/** Notes the trace that it runs in, and the header that brought it. */
@MessageDriven(
    activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "traced"))
public class TracedListener implements AmqpListener {
  @Inject Journal journal;

  @Override
  public void onMessage(AmqpMessage message) {
    journal.add(
        Span.current().getSpanContext().getTraceId()
            + " "
            + message.textHeader("traceparent").orElse("none"));
  }
}
