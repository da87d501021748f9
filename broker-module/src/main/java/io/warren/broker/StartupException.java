package io.warren.broker;

/** The broker could not start, and has left nothing running. The message names the cause. */
public final class StartupException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  StartupException(String message, Throwable cause) {
    super(message, cause);
  }
}
