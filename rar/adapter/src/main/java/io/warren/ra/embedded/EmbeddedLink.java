package io.warren.ra.embedded;

import io.warren.api.AmqpException;
import io.warren.api.UnroutableMessageException;
import io.warren.broker.error.BrokerException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.session.Access;
import io.warren.broker.session.Client;
import io.warren.broker.session.DeathReason;
import io.warren.broker.session.Delivery;
import io.warren.broker.session.Fetched;
import io.warren.broker.session.Gateway;
import io.warren.broker.session.Publication;
import io.warren.broker.session.Session;
import io.warren.broker.session.SessionListener;
import io.warren.broker.session.Subscription;
import io.warren.broker.session.Topology;
import io.warren.broker.session.Transaction;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Demand;
import io.warren.ra.link.Link;
import io.warren.ra.link.Received;
import io.warren.ra.link.Receiver;
import io.warren.ra.link.Routes;
import io.warren.ra.link.Send;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One client of the engine, with one session. */
final class EmbeddedLink implements Link {
  private static final System.Logger LOG = System.getLogger(EmbeddedLink.class.getName());

  private final Gateway gateway;
  private final Hop hop;
  private final Admission admission;
  private final long maxMessageSize;
  private final Client client;
  private final Session session;
  private final Runnable unwatch;
  private final Routes routes = new Routes();
  private final Map<String, Receiver> receivers = new HashMap<>();
  private final Set<Held> unsettled = new LinkedHashSet<>();
  private long heldBytes;
  private long prefetchBytes = Long.MAX_VALUE;
  private volatile @Nullable String closedBecause;

  EmbeddedLink(
      Gateway gateway,
      Hop hop,
      Admission admission,
      long maxMessageSize,
      String virtualHost,
      Access access) {
    this.gateway = gateway;
    this.hop = hop;
    this.admission = admission;
    this.maxMessageSize = maxMessageSize;
    Events events = new Events();
    client = gateway.connect(virtualHost, access, events::closed);
    session = client.openSession(events);
    unwatch = hop.watch(events::lost);
  }

  @Override
  public boolean isOpen() {
    return closedBecause == null && !hop.isStopped();
  }

  private Session session() {
    if (closedBecause != null) {
      throw new BrokerUnavailableException("The link to the broker closed: " + closedBecause, null);
    }
    return session;
  }

  @Override
  public <T extends @Nullable Object> T topology(Function<Topology, T> operation) {
    return hop.callDurably(() -> operation.apply(session().topology()));
  }

  @Override
  public void check(Send send) {
    int size = send.message().body().length;
    if (size > maxMessageSize) {
      throw new AmqpException(
          "A body of " + size + " bytes is larger than max-message-size, " + maxMessageSize);
    }
    if (!routes.knows(send, gateway.topologyVersion()) && !hop.call(() -> mayRoute(send))) {
      throw unroutable(send.message());
    }
  }

  private boolean mayRoute(Send send) {
    Message message = send.message();
    // Headers only add routes, so one that is found without them holds for every message.
    if (session().isRoutable(message.withProperties(MessageProperties.NONE)) || !send.mandatory()) {
      routes.learn(send, gateway.topologyVersion());
      return true;
    }
    return session.isRoutable(message);
  }

  void publish(Send send, Transaction transaction) {
    Publication publication = session().publish(send.message(), transaction);
    if (publication == Publication.UNROUTABLE && send.mandatory()) {
      throw unroutable(send.message());
    } else if (publication == Publication.REFUSED) {
      throw new AmqpException("A full queue refused the message");
    }
  }

  private static AmqpException unroutable(Message message) {
    return new UnroutableMessageException(message.exchange(), message.routingKey());
  }

  @Override
  public @Nullable Received get(String queue) {
    return hop.<@Nullable Received>call(
        () -> {
          Fetched fetched = session().get(queue, false);
          return fetched == null ? null : hold(fetched.delivery());
        });
  }

  @Override
  public String consume(Demand demand, Receiver receiver) {
    var subscription =
        new Subscription(demand.queue(), demand.tag(), false, demand.exclusive(), FieldTable.EMPTY);
    return hop.call(
        () -> {
          prefetchBytes = demand.prefetchBytes();
          session().prefetchPerConsumer(demand.prefetch());
          String tag = session.consume(subscription);
          receivers.put(tag, receiver);
          return tag;
        });
  }

  @Override
  public void cancel(String consumerTag) {
    hop.call(
        () -> {
          session().cancel(consumerTag);
          return receivers.remove(consumerTag) != null;
        });
  }

  @Override
  public void sync() {
    hop.callDurably(this::session);
  }

  @Override
  public void close() {
    hop.post(
        () -> {
          if (closedBecause == null) {
            closedBecause = "its owner closed it";
            receivers.keySet().forEach(session::cancel);
            unsettled.forEach(held -> session.release(held.delivery.tag()));
          }
          receivers.clear();
          unsettled.clear();
          unwatch.run();
          client.close();
        });
  }

  private Held hold(Delivery delivery) {
    Held held = new Held(delivery);
    held.hold();
    return held;
  }

  private final class Events implements SessionListener {
    @Override
    public boolean canReceive() {
      return heldBytes < prefetchBytes;
    }

    @Override
    public void deliver(String consumerTag, Delivery delivery) {
      Held held = hold(delivery);
      Receiver receiver = receivers.get(consumerTag);
      if (receiver == null) {
        held.release();
      } else {
        receiver.receive(held);
      }
    }

    @Override
    public void cancelled(String consumerTag) {
      Receiver receiver = receivers.remove(consumerTag);
      if (receiver != null) {
        receiver.ended("the queue was deleted");
      }
    }

    @Override
    public void closed(BrokerException cause) {
      lost(cause.reason());
    }

    void lost(String reason) {
      closedBecause = reason;
      receivers.values().forEach(receiver -> receiver.ended(reason));
      receivers.clear();
    }
  }

  /** A delivery of this link's session. */
  final class Held implements Received {
    private final Delivery delivery;

    private Held(Delivery delivery) {
      this.delivery = delivery;
    }

    @Override
    public Message message() {
      return delivery.message();
    }

    @Override
    public boolean redelivered() {
      return delivery.redelivered();
    }

    @Override
    public int failures() {
      return delivery.failures();
    }

    @Override
    public void recordFailures(int failures) {
      post(() -> session.recordFailures(delivery.tag(), failures));
    }

    @Override
    public void acknowledge() {
      post(
          () -> {
            session.ack(delivery.tag(), false, null);
            consumed();
          });
    }

    void acknowledgeIn(Transaction transaction) {
      session().ack(delivery.tag(), false, transaction);
    }

    void consumed() {
      admission.consumed(this);
      letGo();
    }

    @Override
    public void release() {
      settle(() -> session.release(delivery.tag()));
    }

    @Override
    public void requeue() {
      settle(() -> session.reject(delivery.tag(), false, true, null));
    }

    @Override
    public void retry(int failures, long delayMillis) {
      settle(() -> session.retry(delivery.tag(), failures, delayMillis));
    }

    @Override
    public void deadLetter(DeathReason reason, FieldTable headers) {
      settle(() -> session.deadLetter(delivery.tag(), reason, headers));
    }

    private void settle(Runnable settlement) {
      post(
          () -> {
            settlement.run();
            letGo();
          });
    }

    /** Makes it this link's to settle: on arrival, and when a prepared branch gives it back. */
    void hold() {
      unsettled.add(this);
      heldBytes += delivery.message().weight();
    }

    private void letGo() {
      if (unsettled.remove(this)) {
        boolean wasFull = heldBytes >= prefetchBytes;
        heldBytes -= delivery.message().weight();
        if (wasFull && heldBytes < prefetchBytes) {
          session.resume();
        }
      }
    }

    private void post(Runnable action) {
      hop.post(
          () -> {
            try {
              if (closedBecause == null) {
                action.run();
              }
            } catch (BrokerException e) {
              LOG.log(Level.WARNING, "Cannot settle a delivery: {0}", e.getMessage());
            }
          });
    }
  }
}
