package io.warren.broker.store.simulation;

import io.warren.broker.error.BrokerException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.Access;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.Delivery;
import io.warren.broker.session.Gateway;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.Session;
import io.warren.broker.session.SessionListener;
import java.util.Map;
import java.util.function.Consumer;

/** Shorthand for tests that drive an engine directly. */
public final class Sessions {
  private Sessions() {}

  public static Session open(Gateway engine) {
    return open(engine, delivery -> {});
  }

  public static Session open(Gateway engine, Consumer<Delivery> deliveries) {
    return engine
        .connect("/", Access.unrestricted("test"), cause -> {})
        .openSession(
            new SessionListener() {
              @Override
              public boolean canReceive() {
                return true;
              }

              @Override
              public void deliver(String consumerTag, Delivery delivery) {
                deliveries.accept(delivery);
              }

              @Override
              public void cancelled(String consumerTag) {}

              @Override
              public void closed(BrokerException cause) {}
            });
  }

  public static QueueDefinition durableQueue(String name, Map<String, ?> arguments) {
    return new QueueDefinition(name, true, false, false, FieldTable.of(arguments));
  }

  public static BindingDefinition binding(String exchange, String queue) {
    return new BindingDefinition(
        exchange, BindingDefinition.Target.QUEUE, queue, "", FieldTable.EMPTY);
  }
}
