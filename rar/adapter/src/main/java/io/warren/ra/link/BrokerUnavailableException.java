package io.warren.ra.link;

import io.warren.api.AmqpException;
import org.jspecify.annotations.Nullable;

/** The broker is down or is not taking messages. Nothing was done, and no message is to blame. */
public final class BrokerUnavailableException extends AmqpException {
  private static final long serialVersionUID = 1L;

  public BrokerUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
