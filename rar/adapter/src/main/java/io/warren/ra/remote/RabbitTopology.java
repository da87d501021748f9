package io.warren.ra.remote;

import static io.warren.broker.error.ReplyCode.NOT_IMPLEMENTED;

import io.warren.api.AmqpException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.QueueStatus;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Declares durable queues as quorum queues, and refuses what RabbitMQ would silently ignore. */
final class RabbitTopology extends ChannelTopology {
  static final String QUEUE_TYPE = "x-queue-type";
  static final String DEAD_LETTER_EXCHANGE = "x-dead-letter-exchange";
  static final String DEAD_LETTER_KEY = "x-dead-letter-routing-key";

  private static final List<String> WARRENS_OWN =
      List.of("x-retry-delay", "x-retry-multiplier", "x-max-retry-delay", "x-deduplication-window");

  private final Map<String, FieldTable> deadLettering = new ConcurrentHashMap<>();

  RabbitTopology(Wire wire) {
    super(wire);
  }

  /** A queue's arguments, if it was declared here with a dead-letter exchange. AMQP cannot ask. */
  @Nullable FieldTable deadLetteringOf(String queue) {
    return deadLettering.get(queue);
  }

  @Override
  public QueueStatus declareQueue(QueueDefinition queue) {
    FieldTable arguments = queue.arguments();
    for (String name : WARRENS_OWN) {
      if (arguments.get(name) != null) {
        throw Wire.refusal(
            NOT_IMPLEMENTED,
            "RabbitMQ lacks the argument %s of queue '%s'".formatted(name, queue.name()));
      }
    }
    boolean mayBeQuorum =
        queue.durable()
            && !queue.exclusive()
            && !queue.autoDelete()
            && arguments.get(QUEUE_TYPE) == null;
    QueueStatus status = mayBeQuorum ? declareQuorum(queue) : super.declareQueue(queue);
    if (arguments.get(DEAD_LETTER_EXCHANGE) != null) {
      deadLettering.put(status.name(), arguments);
    }
    return status;
  }

  /** An existing classic queue is taken as it is. */
  private QueueStatus declareQuorum(QueueDefinition queue) {
    FieldTable arguments = queue.arguments().with(QUEUE_TYPE, "quorum");
    try {
      return super.declareQueue(new QueueDefinition(queue.name(), true, false, false, arguments));
    } catch (AmqpException e) {
      if (String.valueOf(e.getMessage()).contains("inequivalent arg '" + QUEUE_TYPE + "'")) {
        return super.declareQueue(queue);
      }
      throw e;
    }
  }
}
