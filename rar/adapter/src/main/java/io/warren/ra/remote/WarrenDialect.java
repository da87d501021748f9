package io.warren.ra.remote;

import io.warren.broker.session.BranchId;
import io.warren.ra.link.Backend.Resolution;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Changes;
import io.warren.ra.link.Login;
import io.warren.ra.link.OutcomeUnknownException;
import io.warren.ra.link.Send;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Transactions on a Warren. One request ends a whole transaction, and names the deliveries of other
 * connections that belong to it.
 */
final class WarrenDialect implements Dialect {
  private final ServerIdentity identity;
  private final Dialer dialer;
  private final Outlets outlets;
  private final PreparedBranches branches;
  private final AtomicReference<@Nullable String> brokerId;

  WarrenDialect(
      ServerIdentity identity, Dialer dialer, Outlets outlets, PreparedBranches branches) {
    this.identity = identity;
    this.dialer = dialer;
    this.outlets = outlets;
    this.branches = branches;
    brokerId = new AtomicReference<>(identity.holder());
  }

  @Override
  public Intake intake(Wire wire, Login login) throws IOException {
    WarrenIntake intake = new WarrenIntake(wire);
    checkSameBroker(intake.brokerId);
    return intake;
  }

  @Override
  public Outlet outlet(Wire wire) throws IOException {
    WarrenOutlet outlet = new WarrenOutlet(wire, identity);
    checkSameBroker(outlet.brokerId);
    return outlet;
  }

  /** Another Warren would deny a branch that the first still holds. */
  private void checkSameBroker(String id) {
    brokerId.compareAndSet(null, id);
    if (dialer.addresses().size() > 1 && !id.equals(brokerId.get())) {
      throw new BrokerUnavailableException(
          "it is not the Warren that this server has been using. Warrens do not form a cluster, so"
              + " all addresses must lead to one data directory; list one address to change brokers",
          null);
    }
  }

  @Override
  public void commit(Changes changes, Deadline deadline) {
    Login lead =
        changes.sends().isEmpty() ? Outlets.OWN : RemoteLink.loginOf(changes.sends().get(0));
    new Submission(changes, deadline, "commit", Map.of(), outlet -> {}).make(lead);
    Delivery.in(changes).forEach(delivery -> delivery.intake.forget(delivery));
  }

  /** The addresses' own user prepares, so that one scan finds the branches of every login. */
  @Override
  public void prepare(Changes changes, BranchId id, Deadline deadline) {
    Consumer<WarrenOutlet> announce =
        outlet -> {
          identity.holder(outlet.brokerId);
          branches.expect(id, outlet.token, changes);
        };
    try {
      new Submission(changes, deadline, "prepare", Map.of("branch", id.toString()), announce)
          .make(Outlets.OWN);
      branches.prepared(id);
    } catch (OutcomeUnknownException e) {
      branches.unanswered(id);
      throw e;
    } catch (RuntimeException e) {
      branches.refused(id);
      throw e;
    }
  }

  @Override
  public Resolution finish(BranchId id, boolean commit) {
    return branches.finish(id, commit);
  }

  @Override
  public boolean forget(BranchId id) {
    return branches.forget(id);
  }

  /** One transaction on its way to the broker. */
  private final class Submission {
    private final List<Delivery> deliveries;
    private final Map<Login, List<Send>> unsent;
    private final Deadline deadline;
    private final String operation;
    private final Map<String, Object> arguments;
    private final Consumer<WarrenOutlet> beforeAsking;
    private final StringBuilder parts = new StringBuilder();

    Submission(
        Changes changes,
        Deadline deadline,
        String operation,
        Map<String, Object> arguments,
        Consumer<WarrenOutlet> beforeAsking) {
      this.deliveries = Delivery.in(changes);
      this.unsent = RemoteLink.byLogin(changes.sends());
      this.deadline = deadline;
      this.operation = operation;
      this.arguments = arguments;
      this.beforeAsking = beforeAsking;
      for (Delivery each : deliveries) {
        parts.append(((WarrenIntake) each.intake).token).append(' ').append(each.tag).append('\n');
      }
    }

    /**
     * Holds an outlet of each other login, with its sends waiting there, while the lead ends it.
     */
    boolean make(Login lead) {
      Login next = unsent.keySet().stream().filter(it -> !it.equals(lead)).findAny().orElse(lead);
      List<Send> sends = unsent.getOrDefault(next, List.of());
      unsent.remove(next);
      return outlets.use(
          next,
          deadline,
          borrowed -> {
            WarrenOutlet outlet = (WarrenOutlet) borrowed;
            Deadline answered = deadline.atLeast(RemoteBackend.LEAST_WAIT);
            outlet.wire.run(answered, () -> outlet.publish(sends));
            if (next.equals(lead)) {
              end(outlet, answered);
            } else {
              outlet.wire.call(answered, () -> outlet.extension.ask("sync", Map.of())).accepted();
              parts.append(outlet.token).append('\n');
              make(lead);
              outlet.unfinished = false;
            }
            return true;
          });
    }

    private void end(WarrenOutlet outlet, Deadline answered) {
      beforeAsking.accept(outlet);
      Extension.Answer answer;
      try {
        String body = parts.toString();
        answer =
            outlet.wire.change(answered, () -> outlet.extension.ask(operation, arguments, body));
      } catch (OutcomeUnknownException e) {
        Delivery.abandon(deliveries);
        throw e;
      }
      outlet.unfinished = false;
      answer.accepted();
    }
  }
}
