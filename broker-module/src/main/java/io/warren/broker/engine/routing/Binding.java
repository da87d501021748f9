package io.warren.broker.engine.routing;

import io.warren.broker.message.FieldTable;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.BindingDefinition.Target;

/** A binding between an exchange and a destination that both exist. */
public record Binding(Exchange source, Destination destination, String key, FieldTable arguments) {
  public boolean durable() {
    return source.durable() && destination.durable();
  }

  public BindingDefinition definition() {
    Target target = destination instanceof Exchange ? Target.EXCHANGE : Target.QUEUE;
    return new BindingDefinition(source.name(), target, destination.name(), key, arguments);
  }
}
