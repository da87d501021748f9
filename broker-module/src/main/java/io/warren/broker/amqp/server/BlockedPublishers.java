package io.warren.broker.amqp.server;

import io.warren.broker.session.Gateway;
import io.warren.broker.session.Pressure;
import java.util.LinkedHashSet;
import java.util.Set;

/** The connections whose next publish waits for the disk. They go on in the order they stopped. */
final class BlockedPublishers {
  private final Gateway gateway;
  private final Set<AmqpConnection> waiting = new LinkedHashSet<>();
  private boolean watching;

  BlockedPublishers(Gateway gateway) {
    this.gateway = gateway;
  }

  /** Whether the connection may publish. If not, it is resumed when it may. */
  boolean admit(AmqpConnection connection) {
    Pressure pressure = gateway.pressure();
    if (pressure == Pressure.NONE) {
      // It keeps its place until it has really published, so that the first cannot starve the rest.
      if (!waiting.isEmpty()) {
        waiting.remove(connection);
      }
      return true;
    }
    waiting.add(connection);
    connection.tellBlocked(pressure == Pressure.LOW_DISK);
    watch();
    return false;
  }

  void remove(AmqpConnection connection) {
    waiting.remove(connection);
  }

  private void watch() {
    if (!watching) {
      watching = true;
      gateway.whenPressureChanges(() -> gateway.executor().execute(this::pressureChanged));
    }
  }

  private void pressureChanged() {
    watching = false;
    Pressure pressure = gateway.pressure();
    for (AmqpConnection connection : waiting) {
      connection.tellBlocked(pressure == Pressure.LOW_DISK);
      if (pressure == Pressure.NONE) {
        connection.inbox().resume();
      }
    }
    if (pressure != Pressure.NONE && !waiting.isEmpty()) {
      watch();
    }
  }
}
