package io.warren.api;

/** No reply came in time, or the broker could not take a send before its deadline. */
public final class AmqpTimeoutException extends AmqpException {
  private static final long serialVersionUID = 1L;

  public AmqpTimeoutException(String message) {
    super(message);
  }
}
