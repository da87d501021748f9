package io.warren.ra.remote;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static io.warren.broker.error.ReplyCode.RESOURCE_LOCKED;

import io.warren.api.AmqpException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.FieldValue;
import io.warren.broker.message.Message;
import io.warren.broker.session.DeathReason;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.Topology;
import io.warren.ra.link.Causes;
import io.warren.ra.link.Demand;
import io.warren.ra.link.Receiver;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Deliveries from RabbitMQ. One that fails is settled only after a copy is safe elsewhere. */
final class RabbitIntake extends Intake {
  private static final System.Logger LOG = System.getLogger(RabbitIntake.class.getName());

  /** RabbitMQ 4 drops a message that a quorum queue has had back 20 times. We park it before. */
  private static final long MOST_RETURNS = 15;

  private final RabbitTopology topology;
  private final Detours detours;
  private final Background background;
  private final Acknowledgements acknowledgements;
  private volatile @Nullable Lookahead lookahead;

  RabbitIntake(Wire wire, Detours detours, Background background) throws IOException {
    super(wire);
    this.topology = new RabbitTopology(wire);
    this.detours = detours;
    this.background = background;
    this.acknowledgements =
        new Acknowledgements(
            (tag, multiple) -> post(() -> channel.basicAck(tag, multiple)), background);
  }

  @Override
  Topology topology() {
    return topology;
  }

  /** Quorum queues do not enforce exclusive consumers, so an exclusive queue serves as the lock. */
  @Override
  void arrange(Demand demand, Receiver receiver) {
    if (demand.elastic()) {
      lookahead = new Lookahead(this, demand, receiver, background);
    }
    if (demand.exclusive()) {
      String lock = Detours.companionOf(demand.queue(), ".lock");
      try {
        topology.declareQueue(new QueueDefinition(lock, false, true, false, FieldTable.EMPTY));
      } catch (AmqpException e) {
        throw Causes.isRefusal(e, RESOURCE_LOCKED)
            ? Wire.refusal(ACCESS_REFUSED, "queue '" + demand.queue() + "' is in exclusive use")
            : e;
      }
    }
  }

  /** RabbitMQ records nothing about a delivery that is still held. */
  @Override
  void sync() {
    checkOpen();
  }

  @Override
  void close() {
    acknowledgements.flush();
    super.close();
  }

  @Override
  Delivery delivery(String queue, long tag, boolean redelivered, Message message) {
    acknowledgements.delivered(tag);
    return new Held(queue, tag, redelivered, RetryNote.read(queue, message));
  }

  @Override
  boolean admits(Delivery delivery) {
    Lookahead current = lookahead;
    if (current != null) {
      current.delivered(delivery.message().weight());
    }
    FieldValue header = delivery.message().properties().header(RetryNote.RETURNS);
    long returns = header == null ? 0 : Objects.requireNonNullElse(header.asInteger(), 0L);
    if (!delivery.redelivered() || returns < MOST_RETURNS) {
      return true;
    }
    String reason = "it was returned unsettled " + returns + " times";
    LOG.log(Level.WARNING, "Dead-lettering or parking a message, because {0}", reason);
    FieldTable headers = FieldTable.EMPTY.with("x-warren-reason", reason);
    background.run(() -> delivery.deadLetter(DeathReason.DELIVERY_LIMIT, headers));
    return false;
  }

  private final class Held extends Delivery {
    private final String queue;

    Held(String queue, long tag, boolean redelivered, RetryNote note) {
      super(RabbitIntake.this, tag, redelivered, note.message(), note.failures());
      this.queue = queue;
    }

    @Override
    public void recordFailures(int failures) {}

    @Override
    public void acknowledge() {
      if (forget(this)) {
        acknowledgements.add(tag);
      }
    }

    /** With basic.reject: RabbitMQ 4.3 no longer counts basic.nack toward a delivery limit. */
    @Override
    public void requeue() {
      refuse(() -> channel.basicReject(tag, true));
    }

    @Override
    public void release() {
      refuse(() -> channel.basicNack(tag, false, true));
    }

    private void refuse(Wire.Action refusal) {
      settle(
          () -> {
            refusal.make();
            acknowledgements.refused(tag);
          });
    }

    @Override
    public void retry(int failures, long delayMillis) {
      move(
          () -> {
            detours.retry(queue, new RetryNote(message(), failures), delayMillis);
            acknowledge();
          });
    }

    @Override
    public void deadLetter(DeathReason reason, FieldTable headers) {
      FieldTable declared = topology.deadLetteringOf(queue);
      move(
          () -> {
            detours.deadLetter(queue, declared, message(), reason, headers);
            if (declared != null) {
              acknowledge();
            } else { // A policy may name a dead-letter exchange, which should get it too.
              refuse(() -> channel.basicReject(tag, false));
            }
          });
    }

    /** The delivery stays unsettled for as long as its copy cannot be made. */
    private void move(Runnable attempt) {
      Runnable whileHeld =
          () -> {
            if (isOpen()) {
              attempt.run();
            }
          };
      try {
        whileHeld.run();
      } catch (AmqpException e) {
        LOG.log(
            Level.WARNING,
            "Holding a failed message of queue ''{0}'' until it can be moved: {1}",
            queue,
            e.getMessage());
        background.keepTrying(whileHeld);
      }
    }
  }
}
