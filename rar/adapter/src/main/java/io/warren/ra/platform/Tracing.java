package io.warren.ra.platform;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import org.jspecify.annotations.Nullable;

/** Carries the W3C trace context from a sender to a listener, in the message's headers. */
public final class Tracing {
  private static final String TRACEPARENT = "traceparent";
  private static final boolean AVAILABLE = OptionalApi.TELEMETRY.isPresent();

  private Tracing() {}

  /** The message with the calling thread's span, if there is one and the message has none. */
  public static AmqpMessage stamp(AmqpMessage message) {
    return AVAILABLE ? Telemetry.stamp(message) : message;
  }

  /** Calls the listener with the message's span, if it has one, as the current parent. */
  public static void deliver(AmqpMessage message, AmqpListener listener) {
    if (AVAILABLE && message.header(TRACEPARENT).isPresent()) {
      Telemetry.deliver(message, listener);
    } else {
      listener.onMessage(message);
    }
  }

  private static final class Telemetry implements TextMapGetter<AmqpMessage> {
    static AmqpMessage stamp(AmqpMessage message) {
      if (!Span.current().getSpanContext().isValid() || message.header(TRACEPARENT).isPresent()) {
        return message;
      }
      AmqpMessage.Builder stamped = message.toBuilder();
      W3CTraceContextPropagator.getInstance()
          .inject(Context.current(), stamped, (same, name, value) -> stamped.header(name, value));
      return stamped.build();
    }

    static void deliver(AmqpMessage message, AmqpListener listener) {
      Context sender =
          W3CTraceContextPropagator.getInstance().extract(Context.root(), message, new Telemetry());
      try (Scope unused = sender.makeCurrent()) {
        listener.onMessage(message);
      }
    }

    @Override
    public Iterable<String> keys(AmqpMessage message) {
      return message.headers().keySet();
    }

    @Override
    public @Nullable String get(@Nullable AmqpMessage message, String name) {
      return message == null ? null : message.textHeader(name).orElse(null);
    }
  }
}
