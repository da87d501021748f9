package io.warren.ra.inbound;

import org.jspecify.annotations.Nullable;

/** How one call of a bean ended, with the exception behind it where that is known. */
record Outcome(Kind kind, @Nullable Throwable cause) {
  static final Outcome COMMITTED = new Outcome(Kind.COMMITTED, null);
  static final Outcome RETURNED = new Outcome(Kind.RETURNED, null);

  enum Kind {
    /** The messages were acknowledged in the container's transaction. */
    COMMITTED,
    /** There was no transaction, and the bean returned normally. */
    RETURNED,
    /** The bean threw, or its transaction rolled back. */
    FAILED,
    /** The bean can never handle the message. */
    REJECTED,
    /** The container or the broker was not ready, through no fault of the messages. */
    UNAVAILABLE,
    /** The transaction was left for recovery to finish. */
    IN_DOUBT
  }
}
