package io.warren.ra.remote;

import io.warren.api.AmqpException;
import io.warren.ra.link.Demand;
import io.warren.ra.link.Receiver;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Widens the prefetch of a quick bean with small messages. A quorum queue delivers more only once
 * it has replicated the acknowledgements, which a narrow window makes the bean wait for. RabbitMQ
 * cannot change a consumer's prefetch, so a second consumer is added, and cancelled again when
 * messages grow or the bean slows down.
 */
final class Lookahead {
  private static final System.Logger LOG = System.getLogger(Lookahead.class.getName());

  /** The most that a quorum queue gives one consumer. */
  private static final int MOST = 2000;

  private static final Duration WINDOW = Duration.ofSeconds(1);

  private final Intake intake;
  private final Demand demand;
  private final Receiver receiver;
  private final Background background;
  private final Semaphore changing = new Semaphore(1);
  private volatile @Nullable String extraTag;
  private volatile int extra;

  // Only the thread that reads the connection uses these.
  private Deadline window = Deadline.after(WINDOW);
  private int count;
  private int largest = 1;

  Lookahead(Intake intake, Demand demand, Receiver receiver, Background background) {
    this.intake = intake;
    this.demand = demand;
    this.receiver = receiver;
    this.background = background;
  }

  void delivered(int bytes) {
    largest = Math.max(largest, bytes);
    long affordable = Math.min(MOST, demand.prefetchBytes() / largest - demand.prefetch());
    boolean quick = ++count > 4 * demand.prefetch();
    boolean over = window.hasPassed();
    if (extra > 0 && (extra > affordable || (over && !quick))) {
      change(0);
    } else if (extra == 0 && quick && affordable >= demand.prefetch()) {
      change((int) affordable);
    }
    if (over) {
      window = Deadline.after(WINDOW);
      count = 0;
      largest = 1;
    }
  }

  private void change(int prefetch) {
    if (changing.tryAcquire()) {
      background.run(() -> apply(prefetch));
    }
  }

  private void apply(int prefetch) {
    try {
      String tag = extraTag;
      if (tag != null) {
        intake.cancel(tag);
      }
      Demand more = new Demand(demand.queue(), "", false, prefetch, demand.prefetchBytes(), false);
      extraTag = prefetch == 0 ? null : intake.consume(more, receiver);
      extra = prefetch;
    } catch (AmqpException e) {
      LOG.log(Level.DEBUG, "The prefetch stays as it is", e);
    } finally {
      changing.release();
    }
  }
}
