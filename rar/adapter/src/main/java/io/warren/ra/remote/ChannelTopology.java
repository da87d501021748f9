package io.warren.ra.remote;

import static io.warren.ra.remote.ClientTypes.toClient;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.BindingDefinition.Target;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.QueueStatus;
import io.warren.broker.session.Topology;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Declares on a channel of its own, which it opens anew after a refusal has closed it. */
class ChannelTopology implements Topology {
  private interface Operation<T> {
    T on(Channel channel) throws IOException;
  }

  private final Wire wire;
  private @Nullable Channel current;

  ChannelTopology(Wire wire) {
    this.wire = wire;
  }

  private <T> T ask(Operation<T> operation) {
    return wire.call(Deadline.usual(), () -> perform(operation));
  }

  private <T> T change(Operation<T> operation) {
    return wire.change(Deadline.usual(), () -> perform(operation));
  }

  private synchronized <T> T perform(Operation<T> operation) throws IOException {
    if (current == null || !current.isOpen()) {
      current = wire.openChannel();
    }
    return operation.on(current);
  }

  @Override
  public void declareExchange(ExchangeDefinition exchange) {
    change(
        channel ->
            channel.exchangeDeclare(
                exchange.name(),
                exchange.type(),
                exchange.durable(),
                exchange.autoDelete(),
                exchange.internal(),
                toClient(exchange.arguments())));
  }

  @Override
  public void checkExchange(String name) {
    ask(channel -> channel.exchangeDeclarePassive(name));
  }

  @Override
  public void deleteExchange(String name, boolean ifUnused) {
    change(channel -> channel.exchangeDelete(name, ifUnused));
  }

  @Override
  public QueueStatus declareQueue(QueueDefinition queue) {
    return status(
        change(
            channel ->
                channel.queueDeclare(
                    queue.name(),
                    queue.durable(),
                    queue.exclusive(),
                    queue.autoDelete(),
                    toClient(queue.arguments()))));
  }

  @Override
  public QueueStatus checkQueue(String name) {
    return status(ask(channel -> channel.queueDeclarePassive(name)));
  }

  private static QueueStatus status(AMQP.Queue.DeclareOk answer) {
    return new QueueStatus(
        answer.getQueue(),
        Integer.toUnsignedLong(answer.getMessageCount()),
        answer.getConsumerCount());
  }

  @Override
  public long deleteQueue(String name, boolean ifUnused, boolean ifEmpty) {
    return Integer.toUnsignedLong(
        change(channel -> channel.queueDelete(name, ifUnused, ifEmpty)).getMessageCount());
  }

  @Override
  public long purgeQueue(String name) {
    return Integer.toUnsignedLong(change(channel -> channel.queuePurge(name)).getMessageCount());
  }

  @Override
  public void bind(BindingDefinition it) {
    var arguments = toClient(it.arguments());
    change(
        channel ->
            it.target() == Target.QUEUE
                ? channel.queueBind(it.destination(), it.source(), it.key(), arguments)
                : channel.exchangeBind(it.destination(), it.source(), it.key(), arguments));
  }

  @Override
  public void unbind(BindingDefinition it) {
    var arguments = toClient(it.arguments());
    change(
        channel ->
            it.target() == Target.QUEUE
                ? channel.queueUnbind(it.destination(), it.source(), it.key(), arguments)
                : channel.exchangeUnbind(it.destination(), it.source(), it.key(), arguments));
  }
}
