package io.warren.broker.cli;

/** How an operator's command ends. Scripts rely on the numbers. */
enum Exit {
  OK(0),
  FAILED(1),
  USAGE(2),
  UNREACHABLE(3),
  NOT_ALLOWED(4),
  NOT_FOUND(5),

  /** There was no message to get, or a message had no queue to go to. */
  NO_MESSAGE(6),

  /** The broker runs, but blocks publishers. */
  BLOCKED(7);

  final int code;

  Exit(int code) {
    this.code = code;
  }

  Failure because(String reason) {
    return new Failure(this, reason);
  }

  /** Ends a command with one line for the operator, and no stack trace. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final Exit exit;

    private Failure(Exit exit, String reason) {
      super(reason);
      this.exit = exit;
    }
  }
}
