package io.warren.ra.inbound;

import io.warren.ra.inbound.Inbox.Batch;
import io.warren.ra.inbound.Outcome.Kind;
import io.warren.ra.link.Link;
import io.warren.ra.link.ListenerThread;
import io.warren.ra.link.Received;
import io.warren.ra.link.Receiver;
import jakarta.resource.ResourceException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One consumer on one link, and the workers that deliver what it receives. */
final class Consumption implements Receiver {
  /** A worker then returns its thread, so that busy beans take turns with the container's pool. */
  private static final long SHIFT_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final long REHIRE_MILLIS = 500;
  private static final long STARTUP_POLL_MILLIS = 50;

  private final Activation activation;
  private final Link link;
  private final Dispatcher dispatcher;

  Consumption(Activation activation, Link link) {
    this.activation = activation;
    this.link = link;
    Scheduler scheduler = activation.scheduler;
    dispatcher = new Dispatcher(activation.plan, scheduler, () -> scheduler.work(0, this::work));
  }

  @Override
  public void receive(Received received) {
    dispatcher.add(received);
  }

  @Override
  public void ended(String reason) {
    activation.replace(this, reason);
  }

  private void work() {
    Endpoint endpoint;
    try {
      endpoint = activation.endpoints.borrow();
    } catch (ResourceException | NoSuchMethodException | RuntimeException | Error e) {
      activation.report("the container has no endpoint for it", e);
      activation.scheduler.after(REHIRE_MILLIS, dispatcher::notHired);
      return;
    }
    if (activation.startup.isInProgress()) {
      activation.endpoints.giveBack(endpoint);
      activation.scheduler.after(STARTUP_POLL_MILLIS, dispatcher::notHired);
      return;
    }
    dispatcher.hired();
    ListenerThread.enter();
    try {
      long end = System.nanoTime() + SHIFT_NANOS;
      for (Batch batch; !endpoint.isBroken() && (batch = dispatcher.take(end)) != null; ) {
        process(batch, endpoint);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      ListenerThread.leave();
      activation.endpoints.giveBack(endpoint);
      dispatcher.left();
    }
  }

  private void process(Batch batch, Endpoint endpoint) throws InterruptedException {
    OptionalLong again = OptionalLong.of(0);
    try {
      again = deliver(batch.messages(), endpoint);
    } catch (RuntimeException | Error e) {
      batch.messages().forEach(Pending::refund);
      activation.replace(this, e.toString());
    } finally {
      dispatcher.finish(batch, again);
    }
  }

  private OptionalLong deliver(List<Pending> messages, Endpoint endpoint)
      throws InterruptedException {
    Suspects suspects = activation.suspects;
    messages.forEach(suspects::examine);
    if (suspects.isConvicted(messages.get(0))) {
      return activation.settlement.convict(messages.get(0));
    }
    return suspects.guard(messages, link, () -> attempt(messages, endpoint));
  }

  private OptionalLong attempt(List<Pending> messages, Endpoint endpoint) {
    Outcome outcome = endpoint.deliver(messages);
    if (outcome.kind() == Kind.IN_DOUBT) {
      // Closing the link lets the broker requeue the messages, if a rollback is how it ends.
      activation.replace(this, "a transaction was left in doubt");
    } else if (outcome.kind() == Kind.UNAVAILABLE) {
      activation.report("a delivery could not be made", outcome.cause());
    } else if (outcome.kind() == Kind.FAILED && (activation.isStopped() || endpoint.isClosing())) {
      // Taking an application apart breaks its running deliveries.
      outcome = new Outcome(Kind.UNAVAILABLE, null);
    }
    return activation.settlement.settle(messages, outcome);
  }

  /** Starts no more deliveries, and closes the link when the running ones have finished. */
  CompletableFuture<Void> drain() {
    return dispatcher.close().thenRun(link::close);
  }

  /** Interrupts the running deliveries and takes their messages away. */
  void abandon() {
    dispatcher.abandon();
    link.close();
  }
}
