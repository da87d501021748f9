package io.warren.broker.engine.queue;

/** How a consumer settles a delivery. */
public enum Outcome {
  ACK,
  REQUEUE,
  REJECT
}
