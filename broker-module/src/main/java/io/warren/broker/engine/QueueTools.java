package io.warren.broker.engine;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.message.Message;
import io.warren.broker.session.Delivery;
import io.warren.broker.store.segment.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** What an operator can do to queues and no client can. The caller checks permissions. */
public final class QueueTools {
  /** Bounds the log that one call writes, and how long it holds the engine. */
  private static final int STEP_BYTES = 4 << 20;

  /**
   * The outcome of one step of moving.
   *
   * @param skipped messages that stayed, because they were not chosen or had nowhere to go
   */
  public record Moved(int moved, int skipped) {}

  private final VirtualHost host;
  private final Engine engine;

  QueueTools(VirtualHost host) {
    this.host = host;
    this.engine = host.engine;
  }

  /** Shows ready messages in order until the visitor says to stop. Tags count from 1. */
  public void browse(Queue queue, Predicate<Delivery> visitor) {
    long[] position = {0};
    engine.guard.run(
        () ->
            queue.browse(
                (entry, message) ->
                    visitor.test(
                        new Delivery(
                            ++position[0],
                            message.withoutBcc(),
                            entry.redelivered(),
                            entry.failures()))));
  }

  /** A paused queue takes messages in and hands none out. It stays paused after a restart. */
  public void pause(Queue queue, boolean paused) {
    engine.guard.run(() -> engine.queues.pause(queue, paused));
  }

  /** The queues that a message would reach, with no effect on anything. */
  public List<Queue> route(Exchange exchange, Message message) {
    return engine.guard.call(() -> host.routes.find(exchange, message));
  }

  /**
   * Moves up to {@code most} messages, each atomically. It does a bounded amount of work: to go on,
   * call it again when the engine is durable, until nothing more is moved.
   */
  public Moved move(Queue from, Queue to, int most) {
    return transfer(from, most, message -> List.of(to), message -> message);
  }

  /**
   * Like {@link #move}, but returns each message, with a clean record, to the queue that it last
   * died in, or else sends it through its exchange again.
   */
  public Moved replay(Queue from, int most, Predicate<Queue> allowed) {
    return transfer(
        from,
        most,
        message -> {
          List<Queue> origins = originsOf(message);
          return origins.stream().allMatch(allowed) ? origins : List.of();
        },
        Deaths::revive);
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

  private Moved transfer(
      Queue from,
      int most,
      Function<Message, List<Queue>> targetsOf,
      UnaryOperator<Message> change) {
    return engine.guard.call(
        () -> {
          List<Entry> skipped = new ArrayList<>();
          int moved = 0;
          for (long bytes = 0; moved < most && bytes < STEP_BYTES && !engine.queues.isScarce(); ) {
            Entry entry = from.poll();
            if (entry == null) {
              break;
            }
            Message message = entry.lane().read(entry);
            List<Queue> targets = targetsOf.apply(message);
            if (targets.isEmpty()
                || targets.stream()
                    .anyMatch(to -> to == from || to.isDeleted() || to.refuses(message))) {
              skipped.add(entry);
            } else {
              from.remove(entry);
              engine.queues.enqueue(
                  change.apply(message),
                  targets,
                  entry.persistent() || message.properties().persistent());
              bytes += message.weight();
              moved++;
            }
          }
          skipped.forEach(from::putBack);
          return new Moved(moved, skipped.size());
        });
  }
}
