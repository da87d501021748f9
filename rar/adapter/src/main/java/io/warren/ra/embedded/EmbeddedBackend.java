package io.warren.ra.embedded;

import io.warren.api.AmqpException;
import io.warren.api.AmqpTimeoutException;
import io.warren.broker.Broker;
import io.warren.broker.session.Access;
import io.warren.broker.session.Branch;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.Gateway;
import io.warren.broker.session.Pressure;
import io.warren.broker.session.Transaction;
import io.warren.broker.settings.Settings;
import io.warren.ra.link.Backend;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Changes;
import io.warren.ra.link.Link;
import io.warren.ra.link.Login;
import io.warren.ra.link.Received;
import io.warren.ra.link.Send;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** The broker in this process. A whole transaction is one task on its engine thread. */
public final class EmbeddedBackend implements Backend {
  /** The owner of branches that are prepared in the broker's own process. */
  private static final String LOCAL = "";

  private final Broker broker;
  private final Gateway gateway;
  private final Hop hop;
  private final Admission admission;
  private final Map<BranchId, List<Received>> preparedDeliveries = new HashMap<>();
  private final long maxMessageSize;
  private final long maxTransactionBytes;

  public EmbeddedBackend(Broker broker) {
    this.broker = broker;
    gateway = broker.gateway();
    hop = new Hop(gateway);
    admission = new Admission(gateway, broker.settings().get(Settings.DISK_FREE_LIMIT) / 4);
    maxMessageSize = broker.settings().get(Settings.MAX_MESSAGE_SIZE);
    maxTransactionBytes = Backend.maxTransactionBytes(broker.settings());
  }

  @Override
  public long maxTransactionBytes() {
    return maxTransactionBytes;
  }

  @Override
  public Link connect(Login login) {
    Access access = login.user().isEmpty() ? Access.unrestricted("warren") : logIn(login);
    return hop.call(
        () ->
            new EmbeddedLink(gateway, hop, admission, maxMessageSize, login.virtualHost(), access));
  }

  private Access logIn(Login login) {
    try {
      return broker
          .authenticator()
          .logIn(login.user(), login.password(), InetAddress.getLoopbackAddress())
          .toCompletableFuture()
          .join();
    } catch (CompletionException e) {
      throw new AmqpException("Cannot log in as " + login + ": " + e.getCause(), e.getCause());
    }
  }

  @Override
  public void commit(Changes changes) {
    apply(changes, Transaction::commit);
  }

  @Override
  public void prepare(Changes changes, BranchId id) {
    apply(
        changes,
        transaction -> {
          transaction.prepare(id, LOCAL);
          preparedDeliveries.put(id, changes.acknowledgements());
        });
  }

  private void apply(Changes changes, Consumer<Transaction> ending) {
    Hop.Call<Boolean> call = hop.new Call<>(() -> transact(changes, ending), true);
    hop.post(() -> admission.admit(changes, call));
    if (!changes.sends().isEmpty()) {
      Duration timeout = changes.sends().get(0).timeout();
      if (call.withdrawAfter(timeout)) {
        throw heldUp(call, timeout);
      }
    }
    call.result();
  }

  private boolean transact(Changes changes, Consumer<Transaction> ending) {
    Transaction transaction = gateway.begin();
    try {
      for (Send send : changes.sends()) {
        ((EmbeddedLink) send.link()).publish(send, transaction);
      }
      for (Received received : changes.acknowledgements()) {
        ((EmbeddedLink.Held) received).acknowledgeIn(transaction);
      }
    } catch (RuntimeException e) {
      transaction.rollback();
      throw e;
    }
    ending.accept(transaction);
    for (Received received : changes.acknowledgements()) {
      ((EmbeddedLink.Held) received).consumed();
    }
    return true;
  }

  private AmqpException heldUp(Runnable call, Duration timeout) {
    hop.post(() -> admission.withdraw(call));
    String cause =
        admission.heldUpBy() == Pressure.LOW_DISK
            ? "the broker's disk has less free space than disk-free-limit"
            : "the broker's disk is not keeping up";
    var failure =
        new AmqpTimeoutException("Nothing was sent in " + timeout.toMillis() + " ms: " + cause);
    failure.initCause(new BrokerUnavailableException(cause, null));
    return failure;
  }

  @Override
  public Resolution finish(BranchId id, boolean commit) {
    return hop.callDurably(
        () -> {
          List<Received> deliveries = preparedDeliveries.remove(id);
          Branch branch = gateway.branches().find(id);
          if (branch == null) {
            return Resolution.NO_SUCH_BRANCH;
          } else if (branch.state() == Branch.State.HEURISTIC_COMMIT) {
            return Resolution.HEURISTIC_COMMIT;
          } else if (branch.state() == Branch.State.HEURISTIC_ROLLBACK) {
            return Resolution.HEURISTIC_ROLLBACK;
          } else if (commit) {
            gateway.branches().commit(id);
          } else {
            gateway.branches().rollback(id);
            if (deliveries != null) {
              deliveries.forEach(each -> ((EmbeddedLink.Held) each).hold());
            }
          }
          return Resolution.AS_TOLD;
        });
  }

  @Override
  public boolean forget(BranchId id) {
    return hop.callDurably(
        () -> {
          Branch branch = gateway.branches().find(id);
          if (branch == null || branch.state() == Branch.State.PREPARED) {
            return false;
          }
          gateway.branches().forget(id);
          preparedDeliveries.remove(id);
          return true;
        });
  }

  @Override
  public List<BranchId> recover() {
    return hop.callDurably(
        () ->
            gateway.branches().list().stream()
                .filter(branch -> branch.owner().equals(LOCAL))
                .map(Branch::id)
                .toList());
  }
}
