package io.warren.broker.session;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The broker's prepared transactions. They outlive clients and restarts, and the broker never ends
 * one by itself. Answer only {@linkplain Gateway#whenDurable when durable}.
 */
public interface Branches {
  /** All of them, oldest first, heuristic ones included. */
  List<Branch> list();

  @Nullable Branch find(BranchId id);

  /** Commits a branch in the state {@code PREPARED}; refuses any other with {@code NOT_FOUND}. */
  void commit(BranchId id);

  /** Like {@link #commit}, with the effect of {@link Transaction#rollback}. */
  void rollback(BranchId id);

  /** Ends a prepared branch on an operator's word. It stays listed until it is forgotten. */
  void resolve(BranchId id, boolean commit);

  /** Drops the record of a heuristic outcome; refuses any other branch with {@code NOT_FOUND}. */
  void forget(BranchId id);
}
