package io.warren.broker.management;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;
import static io.warren.broker.error.ReplyCode.RESOURCE_ERROR;
import static io.warren.broker.error.ReplyCode.RESOURCE_LOCKED;

import io.warren.broker.engine.QueueTools;
import io.warren.broker.engine.QueueTools.Browsed;
import io.warren.broker.engine.QueueTools.Hop;
import io.warren.broker.engine.VirtualHost;
import io.warren.broker.engine.queue.Place;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.error.BrokerException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.session.Access;
import io.warren.broker.session.Access.Permission;
import io.warren.broker.session.Fetched;
import io.warren.broker.session.Pressure;
import io.warren.broker.session.Publication;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one user can do to the messages of one virtual host. */
public final class Messages {
  /** A get or a browse ends early with the message that reaches either bound. */
  private static final int MAX_COUNT = 10_000;

  private static final int MAX_BYTES = 16 << 20;

  /** How long a batch of messages may keep the engine from its clients. */
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /** What becomes of messages that are got. */
  public enum Disposal {
    REQUEUE,
    ACKNOWLEDGE,
    REJECT
  }

  /**
   * The outcome of a move or a replay.
   *
   * @param skipped chosen messages that stayed, as their destination is gone or full
   * @param last the message at which the count was reached, or null if it was not
   */
  public record Moved(long moved, long skipped, @Nullable MessageId last) {}

  /**
   * How far a batch got.
   *
   * @param refusal why the next message was refused; null if it reached no queue, or there is none
   */
  public record Published(int count, @Nullable BrokerException refusal) {}

  /** A ready message, and the id by which it can be selected. */
  public record Shown(MessageId id, Browsed browsed) {}

  private final EngineCalls calls;
  private final Access access;
  private final String virtualHost;

  Messages(EngineCalls calls, Access access, String virtualHost) {
    this.calls = calls;
    this.access = access;
    this.virtualHost = virtualHost;
  }

  /** Says whether the message reached a queue. */
  public boolean publish(Message message) {
    return inSession(session -> publish(session, message));
  }

  /** Publishes in order, up to the first message that reaches no queue or is refused. */
  public Published publish(List<Message> batch) {
    int[] count = {0};
    @Nullable BrokerException[] refusal = {null};
    Function<Session, Boolean> turn =
        session -> {
          long start = System.nanoTime();
          try {
            while (count[0] < batch.size() && publish(session, batch.get(count[0]))) {
              count[0]++;
              if (System.nanoTime() - start > TURN_NANOS) {
                return true;
              }
            }
          } catch (BrokerException e) {
            refusal[0] = e;
          }
          return false;
        };
    for (boolean more = true; more; ) {
      more = inSession(turn);
    }
    return new Published(count[0], refusal[0]);
  }

  private boolean publish(Session session, Message message) {
    requireDiskSpace();
    Publication outcome = session.publish(message, null);
    if (outcome == Publication.REFUSED) {
      throw PRECONDITION_FAILED.because("a full queue refused the message");
    }
    return outcome == Publication.ACCEPTED;
  }

  /**
   * Sends a message through a queue of its own, which is gone before anybody can see it, and says
   * whether it came back. Whoever may enter the virtual host may do so.
   */
  public boolean roundTrip() {
    QueueDefinition probe = new QueueDefinition("", false, true, false, FieldTable.EMPTY);
    return calls.change(
        () ->
            calls.inSession(
                Management.OPERATOR,
                host().name(),
                session -> {
                  String queue = session.topology().declareQueue(probe).name();
                  publish(session, new Message("", queue, MessageProperties.NONE, new byte[0]));
                  return session.get(queue, true) != null;
                }));
  }

  /** The steps that the message would take now, on its way to queues. Nothing is published. */
  public List<Hop> route(Message message) {
    return calls.ask(
        () -> host().tools().route(host().existingExchange(message.exchange()), message));
  }

  public List<Fetched> get(String queue, long count, Disposal disposal) {
    return inSession(
        session -> {
          List<Fetched> got = new ArrayList<>();
          for (long bytes = 0; got.size() < Math.min(count, MAX_COUNT) && bytes < MAX_BYTES; ) {
            Fetched next = session.get(queue, false);
            if (next == null) {
              break;
            }
            got.add(next);
            bytes += next.delivery().message().weight();
          }
          if (disposal == Disposal.ACKNOWLEDGE) {
            session.ack(0, true, null);
          } else {
            session.reject(0, true, disposal == Disposal.REQUEUE, null);
          }
          return got;
        });
  }

  /** Returns how many messages it removed. */
  public long purge(String queue) {
    return inSession(session -> session.topology().purgeQueue(queue));
  }

  /** A paused queue takes messages in and hands none out, even after a restart. */
  public void pause(String queue, boolean paused) {
    calls.run(() -> host().tools().pause(permitted(Permission.CONFIGURE, queue), paused));
  }

  /** Shows ready messages and leaves them exactly as they are. */
  public List<Shown> browse(String queue, Place from, long offset, long count) {
    List<Shown> shown = new ArrayList<>();
    long[] passed = {0};
    long[] bytes = {0};
    walk(
        queue,
        from,
        (source, next) -> {
          if (passed[0]++ >= offset) {
            shown.add(new Shown(idOf(source, next), next));
            bytes[0] += next.message().weight();
          }
          return shown.size() < Math.min(count, MAX_COUNT) && bytes[0] < MAX_BYTES;
        });
    return shown;
  }

  /** Moves messages unchanged to the end of another queue, each atomically. */
  public Moved move(String queue, String destination, Selection selection) {
    if (queue.equals(destination)) {
      throw PRECONDITION_FAILED.because("a message cannot be moved to the queue that it is in");
    }
    Queue target = calls.ask(() -> host().existingQueue(destination));
    return transfer(queue, selection, (source, next) -> host().tools().move(source, next, target));
  }

  /** Returns dead-lettered or parked messages to the queues they died in, each atomically. */
  public Moved replay(String queue, Selection selection) {
    return transfer(queue, selection, (source, next) -> host().tools().replay(source, next));
  }

  private Moved transfer(String queue, Selection selection, BiPredicate<Queue, Browsed> mover) {
    calls.ask(
        () -> {
          require(Permission.WRITE, "amq.default"); // which lets a client write to any queue
          requireDiskSpace();
          return permitted(Permission.READ, queue);
        });
    return apply(
        queue,
        selection,
        (source, next) -> {
          requireDiskSpace();
          return mover.test(source, next);
        });
  }

  /** Removes messages for good, without dead-lettering them. Returns how many. */
  public long discard(String queue, Selection selection) {
    return apply(queue, selection, (source, next) -> host().tools().discard(source, next)).moved();
  }

  private Moved apply(String queue, Selection selection, BiPredicate<Queue, Browsed> change) {
    Set<MessageId> ids = selection.ids();
    Place last = selection.last();
    long[] moved = {0};
    long[] skipped = {0};
    @Nullable MessageId[] stoppedAt = {null};
    walk(
        queue,
        selection.most() == 0 ? Place.LAST : selection.first(),
        (source, next) -> {
          MessageId id = idOf(source, next);
          if ((ids == null || ids.contains(id))
              && (selection.diedIn() == null || selection.diedIn().equals(next.diedIn()))) {
            (change.test(source, next) ? moved : skipped)[0]++;
          }
          stoppedAt[0] = moved[0] < selection.most() ? null : id;
          return stoppedAt[0] == null && next.place().compareTo(last) < 0;
        });
    return new Moved(moved[0], skipped[0], stoppedAt[0]);
  }

  private MessageId idOf(Queue queue, Browsed browsed) {
    return new MessageId(calls.runStamp + queue.id(), browsed.place());
  }

  /**
   * Visits ready messages on the engine thread, a few per turn, until the visitor says to stop. It
   * visits no more than were there at first, so it ends even if replayed messages die again.
   */
  private void walk(String name, Place first, BiPredicate<Queue, Browsed> visitor) {
    Queue queue = calls.ask(() -> permitted(Permission.READ, name));
    long[] left = {calls.ask(() -> queue.depth().ready())};
    Place[] from = {first};
    for (boolean more = left[0] > 0; more; ) {
      more =
          calls.change(
              () -> {
                QueueTools tools = host().tools();
                List<Browsed> step = tools.browse(queue, from[0]);
                for (Browsed next : step) {
                  if (!visitor.test(queue, next) || --left[0] == 0) {
                    return false;
                  }
                  from[0] = next.place().next();
                }
                return !step.isEmpty();
              });
    }
  }

  private <T> T inSession(Function<Session, T> work) {
    return calls.change(() -> calls.inSession(access, virtualHost, work));
  }

  private VirtualHost host() {
    return calls.host(access, virtualHost);
  }

  private Queue permitted(Permission permission, String name) {
    require(permission, name);
    Queue queue = host().existingQueue(name);
    if (queue.definition().exclusive()) {
      throw RESOURCE_LOCKED.because(queue + " is exclusive to a connection");
    }
    return queue;
  }

  private void require(Permission permission, String resource) {
    if (!access.allows(permission, host().name(), resource)) {
      throw ACCESS_REFUSED.because(
          "%s access to '%s' refused for user '%s'"
              .formatted(permission.name().toLowerCase(Locale.ROOT), resource, access.user()));
    }
  }

  private void requireDiskSpace() {
    if (calls.engine.pressure() == Pressure.LOW_DISK) {
      throw RESOURCE_ERROR.because("the broker is low on disk space");
    }
  }
}
