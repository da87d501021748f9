package io.warren.broker.session;

import java.time.Instant;

/** A prepared transaction that its manager has not finished with. */
public record Branch(
    BranchId id, String owner, State state, Instant preparedAt, int publishes, int settlements) {

  /** Whether it still waits for an outcome, or an operator gave it one. */
  public enum State {
    PREPARED,
    HEURISTIC_COMMIT,
    HEURISTIC_ROLLBACK
  }
}
