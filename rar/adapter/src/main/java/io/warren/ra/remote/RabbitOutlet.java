package io.warren.ra.remote;

import static io.warren.broker.error.ReplyCode.NOT_FOUND;

import com.rabbitmq.client.Return;
import io.warren.api.AmqpException;
import io.warren.broker.message.Message;
import io.warren.broker.session.Topology;
import io.warren.ra.link.Causes;
import io.warren.ra.link.Send;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A connection on which RabbitMQ is asked to commit. */
final class RabbitOutlet extends Outlet {
  final Topology topology;
  private final List<Return> returned = new ArrayList<>();

  RabbitOutlet(Wire wire) throws IOException {
    super(wire);
    topology = new ChannelTopology(wire);
    channel.addReturnListener((Return message) -> returned.add(message));
  }

  /** Returns the mandatory messages that reached no queue. RabbitMQ commits the others anyway. */
  List<Return> commit(List<Send> sends, Deadline deadline) {
    wire.run(deadline, () -> publish(sends));
    wire.change(deadline, channel::txCommit);
    unfinished = false;
    List<Return> unroutable = List.copyOf(returned);
    returned.clear();
    return unroutable;
  }

  /** AMQP can ask whether a queue or an exchange exists, but not what is bound. */
  @Override
  boolean mayRoute(Message message) {
    boolean toQueue = message.exchange().isEmpty();
    try {
      if (!toQueue) {
        topology.checkExchange(message.exchange());
      } else if (!message.routingKey().isEmpty() && !message.routingKey().startsWith("amq.")) {
        topology.checkQueue(message.routingKey());
      }
      return true;
    } catch (AmqpException e) {
      if (Causes.isRefusal(e, NOT_FOUND) && toQueue) {
        return message.properties().header("CC") != null
            || message.properties().header("BCC") != null;
      } else if (Causes.isRefusal(e, NOT_FOUND) || !wire.isOpen()) {
        throw e;
      }
      return true; // A publisher may be unable to look at a queue that it can send to.
    }
  }
}
