package io.warren.ra.remote;

import com.rabbitmq.client.Return;
import io.warren.api.AmqpException;
import io.warren.api.UnroutableMessageException;
import io.warren.broker.message.Message;
import io.warren.broker.session.BranchId;
import io.warren.ra.link.Backend.Resolution;
import io.warren.ra.link.Changes;
import io.warren.ra.link.Login;
import io.warren.ra.link.OutcomeUnknownException;
import io.warren.ra.link.Send;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Transactions on RabbitMQ, which cannot prepare. Beside another resource it is a last resource:
 * its sends are committed when its vote is asked for, so that their failure rolls everything back,
 * and its deliveries are acknowledged once the transaction has committed. Whatever a crash falls
 * between, work is repeated and never lost.
 */
final class RabbitDialect implements Dialect {
  private static final System.Logger LOG = System.getLogger(RabbitDialect.class.getName());

  private record Voted(int sent, List<Delivery> deliveries) {}

  private final Outlets outlets;
  private final Couriers couriers;
  private final Background background;
  private final Map<BranchId, Voted> voted = new ConcurrentHashMap<>();
  private final AtomicBoolean warned = new AtomicBoolean();

  RabbitDialect(Outlets outlets, Couriers couriers, Background background) {
    this.outlets = outlets;
    this.couriers = couriers;
    this.background = background;
  }

  @Override
  public Intake intake(Wire wire, Login login) throws IOException {
    return new RabbitIntake(wire, new Detours(outlets, couriers, login), background);
  }

  @Override
  public Outlet outlet(Wire wire) throws IOException {
    return new RabbitOutlet(wire);
  }

  @Override
  public void commit(Changes changes, Deadline deadline) {
    send(changes, deadline);
    Delivery.in(changes).forEach(Delivery::acknowledge);
  }

  private void send(Changes changes, Deadline deadline) {
    try {
      RemoteLink.byLogin(changes.sends()).forEach((login, sends) -> send(login, sends, deadline));
    } catch (OutcomeUnknownException e) {
      Delivery.abandon(Delivery.in(changes));
      throw e;
    }
  }

  private void send(Login login, List<Send> sends, Deadline deadline) {
    Message first = sends.get(0).message();
    if (sends.size() > 1) {
      outlets.use(login, deadline, it -> send((RabbitOutlet) it, sends, deadline));
    } else if (!couriers.send(login, first, sends.get(0).mandatory(), deadline)) {
      throw new UnroutableMessageException(first.exchange(), first.routingKey());
    }
  }

  private static boolean send(RabbitOutlet outlet, List<Send> sends, Deadline deadline) {
    List<Return> returned = outlet.commit(sends, deadline.atLeast(RemoteBackend.LEAST_WAIT));
    if (returned.isEmpty()) {
      return true;
    }
    Return first = returned.get(0);
    var unroutable = new UnroutableMessageException(first.getExchange(), first.getRoutingKey());
    int sent = sends.size() - returned.size();
    throw sent == 0
        ? unroutable
        : new AmqpException(
            "%s. RabbitMQ has no atomic commit, and sent %d other messages all the same"
                .formatted(unroutable.getMessage(), sent),
            unroutable);
  }

  @Override
  public void prepare(Changes changes, BranchId id, Deadline deadline) {
    if (warned.compareAndSet(false, true)) {
      LOG.log(
          Level.WARNING,
          "RabbitMQ cannot prepare, so it joins other resources as a last resource, and a crash"
              + " can repeat work. Set require-xa to refuse this, or use a Warren");
    }
    send(changes, deadline);
    voted.put(id, new Voted(changes.sends().size(), Delivery.in(changes)));
  }

  @Override
  public Resolution finish(BranchId id, boolean commit) {
    Voted branch = voted.remove(id);
    if (branch == null) {
      return Resolution.NO_SUCH_BRANCH;
    } else if (commit) {
      branch.deliveries.forEach(Delivery::acknowledge);
    } else if (branch.sent > 0) {
      LOG.log(
          Level.WARNING,
          "Branch {0} rolled back after RabbitMQ had committed its {1} sends",
          id,
          branch.sent);
      // With deliveries this is one more attempt that repeats its sends; without, nothing follows.
      return branch.deliveries.isEmpty() ? Resolution.HEURISTIC_COMMIT : Resolution.AS_TOLD;
    }
    return Resolution.AS_TOLD;
  }

  /** Nothing is kept of a heuristic outcome. */
  @Override
  public boolean forget(BranchId id) {
    return true;
  }
}
