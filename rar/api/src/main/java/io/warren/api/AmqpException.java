package io.warren.api;

import org.jspecify.annotations.Nullable;

/** A messaging operation failed. Where the broker refused it, the text is the broker's. */
public class AmqpException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public AmqpException(String message) {
    super(message);
  }

  public AmqpException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
