package io.warren.broker.engine;

import io.warren.broker.engine.queue.Place;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.message.Message;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an operator can do to queues and no client can. The caller checks permissions. */
public final class QueueTools {
  /** These bound how long one step holds the engine, and the log that moving it writes. */
  private static final int STEP_MESSAGES = 512;

  private static final int STEP_BYTES = 1 << 20;

  /** A ready message that is still in its queue. */
  public record Browsed(
      Place place, Message message, boolean persistent, boolean redelivered, int failures) {

    /** The queue that it last died in, or null if it never has. */
    public @Nullable String diedIn() {
      return Deaths.lastQueue(message);
    }
  }

  /** One step of a route: from an exchange to a queue, or to another exchange. */
  public record Hop(String source, String destination, boolean toQueue) {}

  private final VirtualHost host;
  private final Engine engine;

  QueueTools(VirtualHost host) {
    this.host = host;
    this.engine = host.engine;
  }

  /** The next few ready messages from a place on, in order. None means the end. */
  public List<Browsed> browse(Queue queue, Place from) {
    List<Browsed> step = new ArrayList<>();
    long[] bytes = {0};
    if (!queue.isDeleted()) {
      engine.guard.run(
          () ->
              queue.browseFrom(
                  from,
                  (entry, message) -> {
                    step.add(
                        new Browsed(
                            Place.of(entry),
                            message,
                            entry.persistent(),
                            entry.redelivered(),
                            entry.failures()));
                    bytes[0] += message.weight();
                    return step.size() < STEP_MESSAGES && bytes[0] < STEP_BYTES;
                  }));
    }
    return step;
  }

  /** A paused queue takes messages in and hands none out. It stays paused after a restart. */
  public void pause(Queue queue, boolean paused) {
    engine.guard.run(() -> engine.queues.pause(queue, paused));
  }

  /** The steps that a message would take, with no effect on anything. */
  public List<Hop> route(Exchange exchange, Message message) {
    return engine.guard.call(() -> host.routes.trace(exchange, message));
  }

  /** Removes a message without dead-lettering it, and says whether it was still there. */
  public boolean discard(Queue from, Browsed browsed) {
    return engine.guard.call(() -> from.removeAt(browsed.place()));
  }

  /** Moves a message atomically, and says whether it did: the target may be full or deleted. */
  public boolean move(Queue from, Browsed browsed, Queue to) {
    return engine.guard.call(() -> transfer(from, browsed, browsed.message(), List.of(to)));
  }

  /**
   * Like {@link #move}, but returns the message, with a clean record, to the queue that it last
   * died in, or else sends it through its exchange again. One that was never given up stays.
   */
  public boolean replay(Queue from, Browsed browsed) {
    Message message = browsed.message();
    return (browsed.diedIn() != null || from.name().equals(Names.PARKED))
        && engine.guard.call(
            () -> transfer(from, browsed, Deaths.revive(message), originsOf(message)));
  }

  private List<Queue> originsOf(Message message) {
    String name = Deaths.lastQueue(message);
    if (name != null) {
      Queue origin = host.queue(name);
      return origin == null ? List.of() : List.of(origin);
    }
    Exchange exchange = host.exchange(message.exchange());
    return exchange == null ? List.of() : host.routes.find(exchange, message);
  }

  private boolean transfer(Queue from, Browsed browsed, Message message, List<Queue> targets) {
    if (targets.isEmpty()
        || targets.stream()
            .anyMatch(to -> to == from || to.isDeleted() || to.intake().isFullFor(message))
        || !from.removeAt(browsed.place())) {
      return false;
    }
    engine.queues.enqueue(
        message, targets, browsed.persistent() || message.properties().persistent());
    return true;
  }
}
