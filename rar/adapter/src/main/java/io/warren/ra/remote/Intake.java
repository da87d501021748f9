package io.warren.ra.remote;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import io.warren.api.AmqpException;
import io.warren.broker.message.Message;
import io.warren.broker.session.Topology;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Demand;
import io.warren.ra.link.Received;
import io.warren.ra.link.Receiver;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A link's connection for deliveries and topology. Its deliveries end with it. */
abstract class Intake {
  private static final System.Logger LOG = System.getLogger(Intake.class.getName());

  final Wire wire;
  final Channel channel;
  private final Set<Subscriber> subscribers = ConcurrentHashMap.newKeySet();
  private final Map<Long, Delivery> unsettled = new ConcurrentHashMap<>();

  Intake(Wire wire) throws IOException {
    this.wire = wire;
    channel = wire.openChannel();
    channel.addShutdownListener(signal -> endAll(Wire.describe(signal)));
  }

  abstract Topology topology();

  abstract Delivery delivery(String queue, long tag, boolean redelivered, Message message);

  /** Does for a consumer what basic.qos and basic.consume cannot say to this broker. */
  abstract void arrange(Demand demand, Receiver receiver) throws IOException;

  /** Returns once the broker has recorded all that was said about deliveries. */
  abstract void sync();

  /** Whether a consumer gets this delivery. */
  boolean admits(Delivery delivery) {
    return true;
  }

  final boolean isOpen() {
    return wire.isOpen() && channel.isOpen();
  }

  final void checkOpen() {
    if (!isOpen()) {
      throw new BrokerUnavailableException(
          "The connection to " + wire.address + " has closed, and its deliveries are void", null);
    }
  }

  final @Nullable Received get(String queue) {
    topology().checkQueue(queue); // Here a refusal would close the channel, and void what it holds.
    return wire.call(Deadline.usual(), () -> fetch(queue)).orElse(null);
  }

  private Optional<Received> fetch(String queue) throws IOException {
    GetResponse got = channel.basicGet(queue, false);
    return got == null
        ? Optional.empty()
        : Optional.of(hold(queue, got.getEnvelope(), got.getProps(), got.getBody()));
  }

  final String consume(Demand demand, Receiver receiver) {
    topology().checkQueue(demand.queue());
    Subscriber subscriber = new Subscriber(demand.queue(), receiver);
    String tag =
        wire.call(
            Deadline.usual(),
            () -> {
              arrange(demand, receiver);
              channel.basicQos(demand.prefetch());
              return channel.basicConsume(
                  demand.queue(), false, demand.tag(), false, demand.exclusive(), null, subscriber);
            });
    subscribers.add(subscriber);
    if (!channel.isOpen()) {
      endAll("the connection was lost");
    }
    return tag;
  }

  final void cancel(String tag) {
    for (Subscriber subscriber : List.copyOf(subscribers)) {
      if (tag.equals(subscriber.getConsumerTag()) && subscribers.remove(subscriber)) {
        try {
          if (!subscriber.ended.get()) {
            wire.run(Deadline.usual(), () -> channel.basicCancel(tag));
          }
        } finally {
          subscriber.ended.set(true);
        }
      }
    }
  }

  private Delivery hold(String queue, Envelope envelope, BasicProperties properties, byte[] body)
      throws IOException {
    var message =
        new Message(
            envelope.getExchange(),
            envelope.getRoutingKey(),
            ClientTypes.fromClient(properties),
            body);
    Delivery delivery = delivery(queue, envelope.getDeliveryTag(), envelope.isRedeliver(), message);
    unsettled.put(delivery.tag, delivery);
    return delivery;
  }

  /** Says whether the delivery was still unsettled, since settling twice closes a channel. */
  final boolean forget(Delivery delivery) {
    return unsettled.remove(delivery.tag) != null;
  }

  /** Writes without waiting. If that fails the connection ends, and the broker redelivers. */
  final void post(Wire.Action action) {
    try {
      if (isOpen()) {
        action.make();
      }
    } catch (IOException | ShutdownSignalException | IllegalArgumentException e) {
      wire.cut(Wire.describe(e));
    }
  }

  private void endAll(String reason) {
    subscribers.forEach(each -> each.end("lost the broker at " + wire.address + ": " + reason));
  }

  /** Gives back what it holds, which the broker would otherwise count as failed. It may block. */
  void close() {
    try {
      if (isOpen()) {
        List.copyOf(subscribers).forEach(each -> cancel(each.getConsumerTag()));
        unsettled.keySet().stream().sorted().map(unsettled::get).forEach(Intake::release);
      }
    } catch (AmqpException e) {
      LOG.log(Level.DEBUG, "The connection ended before it could be closed", e);
    } finally {
      wire.close();
    }
  }

  private static void release(@Nullable Delivery delivery) {
    if (delivery != null) {
      delivery.release();
    }
  }

  private final class Subscriber extends DefaultConsumer {
    private final String queue;
    private final Receiver receiver;
    private final AtomicBoolean ended = new AtomicBoolean();

    Subscriber(String queue, Receiver receiver) {
      super(channel);
      this.queue = queue;
      this.receiver = receiver;
    }

    @Override
    public void handleDelivery(
        String tag, Envelope envelope, BasicProperties properties, byte[] body) {
      try {
        Delivery delivery = hold(queue, envelope, properties, body);
        if (admits(delivery)) {
          receiver.receive(delivery);
        }
      } catch (IOException | RuntimeException e) {
        LOG.log(Level.WARNING, "Cannot take a delivery from queue '" + queue + "'", e);
        wire.cut(e.toString());
      }
    }

    @Override
    public void handleCancel(String tag) {
      subscribers.remove(this);
      end("the broker cancelled the consumer; the queue may have been deleted");
    }

    void end(String reason) {
      if (ended.compareAndSet(false, true)) {
        receiver.ended(reason);
      }
    }
  }
}
