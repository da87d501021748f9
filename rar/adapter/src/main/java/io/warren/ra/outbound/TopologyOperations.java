package io.warren.ra.outbound;

import static io.warren.broker.error.ReplyCode.NOT_FOUND;
import static io.warren.broker.session.BindingDefinition.Target.EXCHANGE;
import static io.warren.broker.session.BindingDefinition.Target.QUEUE;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpException;
import io.warren.api.AmqpExchange;
import io.warren.api.AmqpQueue;
import io.warren.api.QueueInfo;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.QueueStatus;
import io.warren.broker.session.Topology;
import io.warren.ra.link.Causes;
import io.warren.ra.link.Link;
import io.warren.ra.link.Messages;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * The part of a connection that declares and deletes things, in which transactions play no part.
 */
abstract class TopologyOperations implements AmqpConnection {
  abstract Link link();

  /** On the wire an empty name means the queue last declared, here maybe by another borrower. */
  static String queueName(String name) {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("A queue's name cannot be empty");
    }
    return Messages.name("A queue's name", name);
  }

  private static String exchangeName(String name) {
    return Messages.name("An exchange's name", name);
  }

  @Override
  public QueueInfo declare(AmqpQueue queue) {
    var definition =
        new QueueDefinition(
            queueName(queue.name()),
            queue.durable(),
            false,
            queue.autoDelete(),
            FieldTable.of(queue.arguments()));
    return info(link().topology(topology -> topology.declareQueue(definition)));
  }

  @Override
  public void declare(AmqpExchange exchange) {
    change(
        Topology::declareExchange,
        new ExchangeDefinition(
            exchangeName(exchange.name()),
            exchange.type(),
            exchange.durable(),
            exchange.autoDelete(),
            false,
            FieldTable.of(exchange.arguments())));
  }

  @Override
  public Optional<QueueInfo> findQueue(String name) {
    String queue = queueName(name);
    try {
      return Optional.of(info(link().topology(topology -> topology.checkQueue(queue))));
    } catch (AmqpException e) {
      if (Causes.isRefusal(e, NOT_FOUND)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public void bind(String queue, String exchange, String key, Map<String, ?> arguments) {
    change(Topology::bind, binding(exchange, QUEUE, queueName(queue), key, arguments));
  }

  @Override
  public void unbind(String queue, String exchange, String key, Map<String, ?> arguments) {
    change(Topology::unbind, binding(exchange, QUEUE, queueName(queue), key, arguments));
  }

  @Override
  public void bindExchange(String to, String from, String key, Map<String, ?> arguments) {
    change(Topology::bind, binding(from, EXCHANGE, exchangeName(to), key, arguments));
  }

  @Override
  public void unbindExchange(String to, String from, String key, Map<String, ?> arguments) {
    change(Topology::unbind, binding(from, EXCHANGE, exchangeName(to), key, arguments));
  }

  @Override
  public long purgeQueue(String name) {
    String queue = queueName(name);
    return link().topology(topology -> topology.purgeQueue(queue));
  }

  @Override
  public long deleteQueue(String name) {
    String queue = queueName(name);
    return link().topology(topology -> topology.deleteQueue(queue, false, false));
  }

  @Override
  public void deleteExchange(String name) {
    change((topology, exchange) -> topology.deleteExchange(exchange, false), exchangeName(name));
  }

  private <T> void change(BiConsumer<Topology, T> operation, T subject) {
    link()
        .topology(
            topology -> {
              operation.accept(topology, subject);
              return subject;
            });
  }

  private static BindingDefinition binding(
      String source,
      BindingDefinition.Target target,
      String destination,
      String key,
      Map<String, ?> arguments) {
    return new BindingDefinition(
        exchangeName(source),
        target,
        destination,
        Messages.name("A binding key", key),
        FieldTable.of(arguments));
  }

  private static QueueInfo info(QueueStatus status) {
    return new QueueInfo(status.name(), status.messages(), status.consumers());
  }
}
