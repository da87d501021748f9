package io.warren.ra.inbound;

import io.warren.ra.link.Received;

/** A delivery that the adapter holds, from its arrival until it is settled. */
final class Pending {
  final Received received;
  final Inbox.Lane lane;
  final long arrived;

  /** How many attempts have failed. */
  int failures;

  /** The largest batch that it may be in. */
  int batchLimit;

  /** Whether {@link #suspect} has been decided. */
  boolean examined;

  /** Whether its last delivery may have ended with the JVM. */
  boolean suspect;

  /** Whether the broker has been told beforehand that the next attempt failed. */
  volatile boolean charged;

  Pending(Received received, Inbox.Lane lane, long arrived) {
    this.received = received;
    this.lane = lane;
    this.arrived = arrived;
    this.failures = received.failures();
  }

  /** Takes back the failure that was recorded beforehand. */
  void refund() {
    if (charged) {
      charged = false;
      received.recordFailures(failures);
    }
  }
}
