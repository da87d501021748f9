package io.warren.api;

/** What happens to a published message that matches no queue. */
public enum IfUnroutable {
  /** The call throws {@link UnroutableMessageException}. */
  FAIL,
  /** It is dropped, which suits events that nobody has to listen to. */
  DISCARD
}
