package io.warren.broker.error;

/** A refused request. Its message is the AMQP reply text, such as {@code NOT_FOUND - no queue}. */
public final class BrokerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ReplyCode code;
  private final String reason;

  BrokerException(ReplyCode code, String reason) {
    super(code + " - " + reason);
    this.code = code;
    this.reason = reason;
  }

  public ReplyCode code() {
    return code;
  }

  /** The message without the name of the code. */
  public String reason() {
    return reason;
  }
}
