package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.codec.Method.EXCHANGE_BIND_OK;
import static io.warren.broker.amqp.codec.Method.EXCHANGE_DECLARE_OK;
import static io.warren.broker.amqp.codec.Method.EXCHANGE_DELETE_OK;
import static io.warren.broker.amqp.codec.Method.EXCHANGE_UNBIND_OK;
import static io.warren.broker.amqp.codec.Method.QUEUE_BIND_OK;
import static io.warren.broker.amqp.codec.Method.QUEUE_DECLARE_OK;
import static io.warren.broker.amqp.codec.Method.QUEUE_DELETE_OK;
import static io.warren.broker.amqp.codec.Method.QUEUE_PURGE_OK;
import static io.warren.broker.amqp.codec.Method.QUEUE_UNBIND_OK;

import io.warren.broker.amqp.codec.Arguments;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.BindingDefinition.Target;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.QueueStatus;
import io.warren.broker.session.Topology;
import java.util.function.Consumer;

/** The methods of the exchange and queue classes. A change is answered once it is on disk. */
final class Declaring {
  private final Topology topology;
  private final Replies replies;

  Declaring(Topology topology, Replies replies) {
    this.topology = topology;
    this.replies = replies;
  }

  void declareExchange(Arguments in) {
    String name = subject(in);
    String type = in.shortString();
    boolean passive = in.bit();
    boolean durable = in.bit();
    boolean autoDelete = in.bit();
    boolean internal = in.bit();
    boolean noWait = in.bit();
    FieldTable arguments = in.table();
    if (passive) {
      topology.checkExchange(name);
    } else {
      topology.declareExchange(
          new ExchangeDefinition(name, type, durable, autoDelete, internal, arguments));
    }
    answer(noWait, EXCHANGE_DECLARE_OK);
  }

  void deleteExchange(Arguments in) {
    topology.deleteExchange(subject(in), in.bit());
    answer(in.bit(), EXCHANGE_DELETE_OK);
  }

  void declareQueue(Arguments in) {
    String name = subject(in);
    boolean passive = in.bit();
    boolean durable = in.bit();
    boolean exclusive = in.bit();
    boolean autoDelete = in.bit();
    boolean noWait = in.bit();
    QueueDefinition queue = new QueueDefinition(name, durable, exclusive, autoDelete, in.table());
    QueueStatus status = passive ? topology.checkQueue(name) : topology.declareQueue(queue);
    if (!noWait) {
      replies.sendWhenDurable(
          () ->
              replies
                  .frame(QUEUE_DECLARE_OK)
                  .shortString(status.name())
                  .uint32(status.messages())
                  .uint32(status.consumers())
                  .end());
    }
  }

  void purgeQueue(Arguments in) {
    String name = subject(in);
    answer(in.bit(), QUEUE_PURGE_OK, topology.purgeQueue(name));
  }

  void deleteQueue(Arguments in) {
    long count = topology.deleteQueue(subject(in), in.bit(), in.bit());
    answer(in.bit(), QUEUE_DELETE_OK, count);
  }

  void bindExchange(Arguments in) {
    changeBinding(in, Target.EXCHANGE, topology::bind, EXCHANGE_BIND_OK);
  }

  void unbindExchange(Arguments in) {
    changeBinding(in, Target.EXCHANGE, topology::unbind, EXCHANGE_UNBIND_OK);
  }

  void bindQueue(Arguments in) {
    changeBinding(in, Target.QUEUE, topology::bind, QUEUE_BIND_OK);
  }

  void unbindQueue(Arguments in) {
    changeBinding(in, Target.QUEUE, topology::unbind, QUEUE_UNBIND_OK);
  }

  private void changeBinding(
      Arguments in, Target target, Consumer<BindingDefinition> change, Method reply) {
    String destination = subject(in);
    String source = in.shortString();
    String key = in.shortString();
    boolean noWait = reply != QUEUE_UNBIND_OK && in.bit(); // queue.unbind has no such field
    change.accept(new BindingDefinition(source, target, destination, key, in.table()));
    answer(noWait, reply);
  }

  /** Each of these methods starts with a reserved field and a name. */
  private static String subject(Arguments in) {
    in.uint16();
    return in.shortString();
  }

  private void answer(boolean noWait, Method reply) {
    if (!noWait) {
      replies.sendWhenDurable(reply);
    }
  }

  private void answer(boolean noWait, Method reply, long count) {
    if (!noWait) {
      replies.sendWhenDurable(() -> replies.frame(reply).uint32(count).end());
    }
  }
}
