package io.warren.broker.session;

/**
 * Publishes and settlements that take effect together or not at all. It ends with exactly one of
 * commit, rollback and prepare; a commit or prepare that is refused has rolled it back. Its
 * messages reach consumers only once the commit is on disk.
 */
public interface Transaction {
  boolean isEmpty();

  /** Takes over the work of another open transaction, which thereby ends. */
  void absorb(Transaction other);

  /** Refused with {@code PRECONDITION_FAILED} if a full queue will not take a message. */
  void commit();

  /**
   * Drops the publishes. Settled deliveries become unacknowledged again under their tags, or are
   * requeued if their session has closed.
   */
  void rollback();

  /**
   * Reserves room in the queues, so that commit cannot fail, and hands the work to {@link
   * Branches}.
   *
   * @param owner who may recover the branch; empty for the broker's own process
   */
  void prepare(BranchId id, String owner);
}
