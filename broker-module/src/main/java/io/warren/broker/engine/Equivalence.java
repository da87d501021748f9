package io.warren.broker.engine;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.QueueSettings;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Refuses a redeclaration that differs from what exists, and names the difference. */
public final class Equivalence {
  private final String subject;

  private Equivalence(String subject) {
    this.subject = subject;
  }

  public static void check(
      ExchangeDefinition current, ExchangeDefinition received, String subject) {
    new Equivalence(subject)
        .same("type", received.type(), current.type())
        .same("durable", received.durable(), current.durable())
        .same("auto_delete", received.autoDelete(), current.autoDelete())
        .same("internal", received.internal(), current.internal())
        .sameArguments(Exchange.COMPARED_ARGUMENTS, received.arguments(), current.arguments());
  }

  public static void check(Queue queue, QueueDefinition received, QueueSettings receivedSettings) {
    QueueDefinition current = queue.definition();
    new Equivalence(queue.toString())
        .same("durable", received.durable() && !received.exclusive(), queue.durable())
        .same("auto_delete", received.autoDelete(), current.autoDelete())
        .same("x-queue-type", receivedSettings.type(), queue.settings().type())
        .sameArguments(QueueSettings.COMPARED_ARGUMENTS, received.arguments(), current.arguments());
  }

  private void sameArguments(List<String> names, FieldTable received, FieldTable current) {
    names.forEach(name -> same(name, received.get(name), current.get(name)));
  }

  private Equivalence same(String name, @Nullable Object received, @Nullable Object current) {
    if (!Objects.equals(received, current)) {
      throw PRECONDITION_FAILED.because(
          "inequivalent arg '%s' for %s: received %s but current is %s"
              .formatted(name, subject, quote(received), quote(current)));
    }
    return this;
  }

  private static String quote(@Nullable Object value) {
    return value == null ? "none" : "'" + value + "'";
  }
}
