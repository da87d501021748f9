package io.warren.ra.link;

import io.warren.api.AmqpException;
import org.jspecify.annotations.Nullable;

/** The broker was asked and never answered, so the operation may or may not have happened. */
public final class OutcomeUnknownException extends AmqpException {
  private static final long serialVersionUID = 1L;

  public OutcomeUnknownException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
