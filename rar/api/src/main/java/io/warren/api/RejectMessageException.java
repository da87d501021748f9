package io.warren.api;

import jakarta.ejb.ApplicationException;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a listener for a message that will never succeed. The transaction is rolled back, and
 * the message is dead-lettered with this reason, without another attempt.
 */
@ApplicationException(rollback = true)
public class RejectMessageException extends AmqpException {
  private static final long serialVersionUID = 1L;

  public RejectMessageException(String reason) {
    super(reason);
  }

  public RejectMessageException(String reason, @Nullable Throwable cause) {
    super(reason, cause);
  }
}
