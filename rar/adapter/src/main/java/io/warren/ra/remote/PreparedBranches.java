package io.warren.ra.remote;

import io.warren.api.AmqpException;
import io.warren.broker.session.BranchId;
import io.warren.ra.link.Backend.Resolution;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Causes;
import io.warren.ra.link.Changes;
import io.warren.ra.link.OutcomeUnknownException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The second phase on a Warren. An outcome that cannot be delivered now is delivered as soon as the
 * broker is back, because Payara's transaction manager may not try again before its next start.
 */
final class PreparedBranches {
  private static final System.Logger LOG = System.getLogger(PreparedBranches.class.getName());
  private static final Duration REPORT_INTERVAL = Duration.ofMinutes(1);

  /** A branch that this run has to see to its end. */
  private static final class Open {
    final List<Delivery> deliveries;
    final Duration patience;
    final AtomicBoolean pursued = new AtomicBoolean();

    /** The token of the channel that was asked to prepare it, until that has answered. */
    volatile @Nullable String fence;

    /** Whether a request about it went unanswered, and may be why the broker no longer has it. */
    volatile boolean unanswered;

    /** How a commit that was delivered late ended, until the manager asks again. */
    volatile @Nullable Resolution late;

    Open(List<Delivery> deliveries, Duration patience, @Nullable String fence) {
      this.patience = patience;
      this.deliveries = deliveries;
      this.fence = fence;
    }
  }

  private final ServerIdentity identity;
  private final Dialer dialer;
  private final Outlets outlets;
  private final Background background;
  private final Map<BranchId, Open> open = new ConcurrentHashMap<>();

  PreparedBranches(ServerIdentity identity, Dialer dialer, Outlets outlets, Background background) {
    this.identity = identity;
    this.dialer = dialer;
    this.outlets = outlets;
    this.background = background;
  }

  /** The channel with this token is about to be asked to prepare. */
  void expect(BranchId id, String token, Changes changes) {
    open.put(id, new Open(Delivery.in(changes), RemoteBackend.timeoutOf(changes), token));
  }

  void prepared(BranchId id) {
    of(id).fence = null;
  }

  void refused(BranchId id) {
    open.remove(id);
  }

  /** Without our vote the transaction cannot commit, so the rollback need not wait for orders. */
  void unanswered(BranchId id) {
    Open branch = of(id);
    branch.unanswered = true;
    pursue(id, branch, false);
  }

  private Open of(BranchId id) {
    return open.computeIfAbsent(id, recovered -> new Open(List.of(), Deadline.PATIENCE, null));
  }

  /** A commit rides out a restart of the broker. A rollback, which can wait, is tried once. */
  Resolution finish(BranchId id, boolean commit) {
    Open branch = of(id);
    Deadline deadline = Deadline.after(commit ? branch.patience : Duration.ZERO);
    while (true) {
      try {
        Resolution late = branch.late;
        Resolution resolution = late != null ? late : tell(id, branch, commit, deadline);
        open.remove(id);
        if ((commit && resolution == Resolution.AS_TOLD)
            || resolution == Resolution.HEURISTIC_COMMIT) {
          branch.deliveries.forEach(delivery -> delivery.intake.forget(delivery));
        }
        return late == Resolution.AS_TOLD && !commit ? Resolution.HEURISTIC_COMMIT : resolution;
      } catch (AmqpException e) {
        if (!mayPass(e) || deadline.hasPassed() || dialer.isClosed()) {
          Delivery.abandon(branch.deliveries);
          pursue(id, branch, commit);
          throw e;
        }
        dialer.pause(deadline);
      }
    }
  }

  private static boolean mayPass(AmqpException e) {
    return e instanceof OutcomeUnknownException
        || Causes.find(e, BrokerUnavailableException.class).isPresent();
  }

  private void pursue(BranchId id, Open branch, boolean commit) {
    if (branch.pursued.compareAndSet(false, true)) {
      background.keepTrying(
          () -> {
            if (open.get(id) == branch) {
              Resolution resolution = tell(id, branch, commit, Deadline.after(Duration.ZERO));
              if (commit) {
                branch.late = resolution;
              } else {
                open.remove(id, branch);
              }
            }
          });
    }
  }

  private Resolution tell(BranchId id, Open branch, boolean commit, Deadline deadline) {
    String fence = branch.fence;
    Map<String, Object> arguments =
        fence == null
            ? Map.of("branch", id.toString())
            : Map.of("branch", id.toString(), "fence", fence);
    // One at a time, or the second would find nothing and not know why.
    synchronized (branch) {
      String found;
      try {
        found =
            ask(commit ? "commit-prepared" : "rollback-prepared", arguments, deadline)
                .text("found");
      } catch (OutcomeUnknownException e) {
        branch.unanswered = true;
        throw e;
      }
      boolean explained = branch.unanswered;
      branch.unanswered |= found.equals("prepared");
      return switch (found) {
        case "prepared" -> Resolution.AS_TOLD;
        case "heuristic-commit" -> Resolution.HEURISTIC_COMMIT;
        case "heuristic-rollback" -> Resolution.HEURISTIC_ROLLBACK;
        default -> explained ? Resolution.AS_TOLD : Resolution.NO_SUCH_BRANCH;
      };
    }
  }

  boolean forget(BranchId id) {
    return ask("forget", Map.of("branch", id.toString()), Deadline.after(Duration.ZERO))
        .text("found")
        .startsWith("heuristic");
  }

  /**
   * This server's branches, with those that were committed late: WildFly looks for a branch here
   * before it repeats a commit, and would otherwise keep its record for ever.
   *
   * @param wait whether to wait for the broker for as long as it takes, rather than fail
   * @param mayBeWarren false once the broker is known to be of a kind that has no branches
   */
  List<BranchId> recover(boolean wait, BooleanSupplier mayBeWarren) {
    Deadline report = Deadline.after(Duration.ZERO);
    while (identity.holder() != null && mayBeWarren.getAsBoolean()) {
      try {
        Set<BranchId> all = new LinkedHashSet<>(scan());
        open.forEach(
            (id, branch) -> {
              if (branch.late != null) {
                all.add(id);
              }
            });
        return List.copyOf(all);
      } catch (AmqpException e) {
        if (!mayBeWarren.getAsBoolean()) {
          break;
        } else if (!wait) {
          throw e;
        } else if (dialer.isClosed()) {
          neverReturn();
        } else if (report.hasPassed()) {
          report = Deadline.after(REPORT_INTERVAL);
          LOG.log(Level.WARNING, "Transaction recovery waits for the broker: " + e.getMessage());
        }
        dialer.rest(Duration.ofSeconds(1));
      }
    }
    return List.of();
  }

  /** Any answer, a failure included, would make the manager forget what it has decided. */
  private static void neverReturn() {
    LOG.log(Level.WARNING, "Transaction recovery is left unfinished until the server's next start");
    new Semaphore(0).acquireUninterruptibly();
  }

  private List<BranchId> scan() {
    Extension.Answer answer = ask("recover", Map.of(), Deadline.after(Duration.ZERO));
    return answer.lines().stream().map(BranchId::parse).toList();
  }

  private Extension.Answer ask(String operation, Map<String, Object> arguments, Deadline dial) {
    return outlets
        .use(
            Outlets.OWN,
            dial,
            outlet -> {
              if (!(outlet instanceof WarrenOutlet warren)) {
                throw new AmqpException("The broker at " + outlet.wire.address + " has no XA");
              }
              return warren.wire.change(
                  Deadline.usual(), () -> warren.extension.ask(operation, arguments));
            })
        .accepted();
  }

  /** If no branch is left, the next start need not wait for the broker to find that out. */
  void close() {
    try {
      if (identity.holder() != null && open.isEmpty() && scan().isEmpty()) {
        identity.holder(null);
      }
    } catch (AmqpException e) {
      LOG.log(Level.DEBUG, "The next start will have to ask the broker for branches", e);
    }
  }
}
