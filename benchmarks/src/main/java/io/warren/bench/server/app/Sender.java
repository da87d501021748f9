package io.warren.bench.server.app;

import jakarta.ejb.Local;

/** Sends persistent messages in a container-managed transaction. */
@Local
public interface Sender {
  /** Sends those with consecutive numbers from {@code first} on. */
  void send(String queue, int first, int count);
}
