package io.warren.ra.outbound;

import io.warren.ra.xa.BranchTable;
import jakarta.resource.ResourceException;

/** What connections need of their resource adapter. */
public interface Host {
  /** The way to the broker, while the adapter is running. */
  BranchTable branches() throws ResourceException;

  /** The {@link jakarta.transaction.Status} of the calling thread's transaction. */
  int transactionStatus();
}
