package io.warren.ra.link;

/** Takes a consumer's deliveries, in order, on a thread of the link's that it must not block. */
public interface Receiver {
  void receive(Received received);

  /** Nothing more will come, because the queue was deleted or the link was lost. */
  void ended(String reason);
}
