package io.warren.ra.remote;

import static io.warren.broker.error.ReplyCode.NOT_FOUND;
import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import io.warren.api.AmqpException;
import io.warren.broker.message.Message;
import io.warren.broker.session.Topology;
import io.warren.ra.link.Causes;
import io.warren.ra.link.Send;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A connection on which RabbitMQ is asked to commit. */
final class RabbitOutlet extends Outlet {
  final Topology topology;
  private final Channel confirming;
  private final List<Return> returned = new ArrayList<>();
  private volatile CompletableFuture<Boolean> confirm = new CompletableFuture<>();

  RabbitOutlet(Wire wire) throws IOException {
    super(wire);
    topology = new ChannelTopology(wire);
    confirming = wire.openChannel();
    confirming.confirmSelect();
    confirming.addConfirmListener(
        (tag, multiple) -> confirm.complete(true), (tag, multiple) -> confirm.complete(false));
    confirming.addShutdownListener(signal -> confirm.completeExceptionally(signal));
    channel.addReturnListener((Return message) -> returned.add(message));
    confirming.addReturnListener((Return message) -> returned.add(message));
  }

  /** Returns the mandatory messages that reached no queue. RabbitMQ commits the others anyway. */
  List<Return> commit(List<Send> sends, Deadline deadline) {
    if (sends.size() == 1) {
      return commitAlone(sends.get(0).message(), sends.get(0).mandatory(), deadline);
    }
    wire.run(deadline, () -> publish(sends));
    wire.change(deadline, channel::txCommit);
    return finished();
  }

  /** For one message a confirm says the same as a commit, and costs RabbitMQ less. */
  List<Return> commitAlone(Message message, boolean mandatory, Deadline deadline) {
    boolean accepted = wire.change(deadline, () -> awaitConfirm(message, mandatory));
    List<Return> unroutable = finished();
    if (!accepted) {
      throw Wire.refusal(PRECONDITION_FAILED, "a full or failing queue refused the message");
    }
    return unroutable;
  }

  /** The client's own wait can take a nack for an ack, and ends at an interrupt. */
  private boolean awaitConfirm(Message message, boolean mandatory) throws IOException {
    confirm = new CompletableFuture<>();
    publish(confirming, message, mandatory);
    try {
      return confirm.join();
    } catch (CompletionException e) {
      throw new IOException(e.getCause());
    }
  }

  private List<Return> finished() {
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
