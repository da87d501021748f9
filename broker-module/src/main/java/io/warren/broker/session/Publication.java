package io.warren.broker.session;

/** What became of a published message. */
public enum Publication {
  /** Queues took it, or will when its transaction commits or its delay ends. */
  ACCEPTED,
  /** It matched no queue. */
  UNROUTABLE,
  /** At least one full queue refused it. The others keep their copies. */
  REFUSED
}
