package io.warren.extension.extras;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpSender;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;

@RequestScoped
@Path("send")
public class TracedSender {
  @Inject AmqpSender sender;

  /** Answers with the ids of the trace and the span that the server started for this request. */
  @POST
  public String send(String text) {
    sender.send("traced", AmqpMessage.ofText(text));
    SpanContext span = Span.current().getSpanContext();
    return span.getTraceId() + "-" + span.getSpanId();
  }
}
