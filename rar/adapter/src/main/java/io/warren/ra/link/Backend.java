package io.warren.ra.link;

import io.warren.broker.session.BranchId;
import io.warren.broker.settings.Settings;
import java.util.List;

/** One broker, which in XA's terms is one resource manager. Calls return once they are durable. */
public interface Backend {
  /** What became of a prepared branch that was told to commit or roll back. */
  enum Resolution {
    AS_TOLD,
    NO_SUCH_BRANCH,
    HEURISTIC_COMMIT,
    HEURISTIC_ROLLBACK
  }

  Link connect(Login login);

  /** The most that one transaction's messages may weigh, since they wait in memory. */
  long maxTransactionBytes();

  /** A share of the memory budget, but room for the largest message. */
  static long maxTransactionBytes(Settings settings) {
    return Math.max(
        settings.get(Settings.MEMORY_BUDGET) / 4,
        settings.get(Settings.MAX_MESSAGE_SIZE) + (1 << 20));
  }

  /** Applies all the changes, which may come from any of its links, or refuses them all. */
  void commit(Changes changes);

  /** Like {@link #commit}, but holds the changes back until the branch is {@link #finish}ed. */
  void prepare(Changes changes, BranchId id);

  /** Ends a prepared branch. After a rollback, its deliveries are unsettled again. */
  Resolution finish(BranchId id, boolean commit);

  /** Drops the record of a heuristic outcome, and says whether there was one. */
  boolean forget(BranchId id);

  /** Every prepared or heuristically ended branch that this server has to answer for. */
  List<BranchId> recover();
}
