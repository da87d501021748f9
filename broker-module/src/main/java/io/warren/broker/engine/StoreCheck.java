package io.warren.broker.engine;

import static java.util.Objects.requireNonNull;

import io.warren.broker.engine.queue.Depth;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.loop.StillLoop;
import io.warren.broker.store.SalvagedHistory;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.OverlayDisk;
import io.warren.broker.store.format.Loss;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A stopped store, read in full and recovered on the side as far as it can be. Its queues do no
 * work, so nothing expires, and its own directory is never written to.
 */
public final class StoreCheck implements Closeable {
  /** How many messages a queue, or an exchange that delays them, holds. */
  public record Holding(String virtualHost, String name, boolean exchange, long messages) {}

  private final StillLoop loop = new StillLoop();
  private final List<Loss> losses = new ArrayList<>();
  private final Engine engine;

  /** The scratch disk takes what recovery writes. The caller closes both. */
  public StoreCheck(Disk store, Disk scratch) throws IOException {
    SalvagedHistory history = new SalvagedHistory(store, losses::add);
    EngineOptions options = new EngineOptions(32 << 20, 0, 0, List.of());
    engine =
        Engine.open(
            options,
            new OverlayDisk(store, scratch),
            loop,
            history,
            opened -> new SalvageRecovery(opened, losses::add));
    engine.guard.stop();
    try {
      history.forEachOrphan(new SalvageRecovery(engine, losses::add)::adopt);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** For each piece of damage, where it is and what it cost. Empty if the store is sound. */
  public List<String> findings() {
    return losses.stream()
        .map(loss -> loss.damage().finding() + owner(loss) + ". " + loss.consequence())
        .toList();
  }

  public List<Holding> holdings() {
    List<Holding> holdings = new ArrayList<>();
    for (VirtualHost host : engine.virtualHosts.values()) {
      for (Queue queue : host.queues()) {
        holdings.add(new Holding(host.name(), queue.name(), false, count(queue)));
      }
      for (Exchange exchange : host.exchanges()) {
        Queue delayed = host.delayQueue(exchange);
        if (delayed != null) {
          holdings.add(new Holding(host.name(), exchange.name(), true, count(delayed)));
        }
      }
    }
    return holdings;
  }

  /** Whether some messages are in queues that stand in for lost ones. */
  public boolean hasStandIns() {
    return !losses.isEmpty()
        && holdings().stream().anyMatch(each -> each.name.startsWith(SalvageRecovery.SALVAGED));
  }

  public int branches() {
    return engine.branches().list().size();
  }

  /** Writes a sound store with all that could be read. */
  public void salvageTo(Disk target) throws IOException {
    CompletableFuture<Long> copied = engine.backUp(target).toCompletableFuture();
    loop.runTasks();
    try {
      if (copied.getNow(null) == null) {
        throw new IOException("cannot write the files that recovery needs");
      }
    } catch (CompletionException e) {
      throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    engine.abandon();
  }

  private String owner(Loss loss) {
    if (loss.lane() == 0) {
      return "";
    }
    Queue queue = engine.queues.ofLane(loss.lane());
    return " (" + (queue == null ? "a queue that was deleted later" : queue) + ")";
  }

  private static long count(Queue queue) {
    Depth depth = queue.depth();
    return depth.ready() + depth.unacknowledged() + depth.waiting();
  }
}
