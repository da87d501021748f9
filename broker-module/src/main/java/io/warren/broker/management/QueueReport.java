package io.warren.broker.management;

import io.warren.broker.engine.Names;
import io.warren.broker.engine.queue.Depth;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.QueueSettings;
import io.warren.broker.engine.queue.Traffic;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.QueueDefinition;

/** A queue at one moment. */
public record QueueReport(
    String virtualHost,
    QueueDefinition definition,
    QueueSettings settings,
    Depth depth,
    int consumers,
    boolean paused,
    Traffic traffic) {

  static QueueReport of(String virtualHost, Queue queue) {
    return new QueueReport(
        virtualHost,
        queue.definition(),
        queue.settings(),
        queue.depth(),
        queue.status().consumers(),
        queue.isPaused(),
        new Traffic().add(queue.traffic()));
  }

  public String name() {
    return definition.name();
  }

  /** Ready, unacknowledged, and waiting for a retry. */
  public long messages() {
    return depth.ready() + depth.unacknowledged() + depth.waiting();
  }

  public boolean holdsParkedMessages() {
    return name().equals(Names.PARKED);
  }

  /** The definition with its type spelt out, so that it means the same in any virtual host. */
  public QueueDefinition typedDefinition() {
    FieldTable typed = definition.arguments().with("x-queue-type", settings.type());
    return new QueueDefinition(
        name(), definition.durable(), definition.exclusive(), definition.autoDelete(), typed);
  }
}
