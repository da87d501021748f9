package io.warren.api;

/**
 * A body is not what it was asked to be. If a listener lets this escape for the message that it was
 * given, the message is dead-lettered with the reason, without another attempt.
 */
public final class BodyConversionException extends AmqpException {
  private static final long serialVersionUID = 1L;

  private final transient AmqpMessage source;

  BodyConversionException(AmqpMessage source, String wanted, Throwable cause) {
    super("Cannot read " + source + " as " + wanted + ": " + cause, cause);
    this.source = source;
  }

  /** Whether it was this very message that could not be read. */
  public boolean concerns(AmqpMessage message) {
    return message == source;
  }
}
