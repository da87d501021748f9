package io.warren.broker.security;

import java.time.Duration;
import java.util.Map;
import java.util.function.LongSupplier;

/** Allows each key a burst of attempts, and then one in every interval. Not thread-safe. */
final class Throttle<K> {
  private static final int REMEMBERED_KEYS = 10_000;

  /** When each key will have its whole burst again. */
  private final Map<K, Long> rested = new RecentMap<>(REMEMBERED_KEYS);

  private final int burst;
  private final long interval;
  private final LongSupplier nanoTime;

  Throttle(int burst, Duration interval, LongSupplier nanoTime) {
    this.burst = burst;
    this.interval = interval.toNanos();
    this.nanoTime = nanoTime;
  }

  /** How many nanoseconds remain until the key may try again; 0 if it may now. */
  long delay(K key) {
    long now = nanoTime.getAsLong();
    return Math.max(0, rested.getOrDefault(key, now) - now - (burst - 1) * interval);
  }

  void charge(K key) {
    long now = nanoTime.getAsLong();
    rested.put(key, now + Math.max(0, rested.getOrDefault(key, now) - now) + interval);
  }

  void refund(K key) {
    rested.computeIfPresent(key, (same, time) -> time - interval);
  }
}
