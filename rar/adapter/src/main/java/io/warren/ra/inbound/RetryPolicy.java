package io.warren.ra.inbound;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** How often a message is tried, and how far apart. */
record RetryPolicy(
    int maxAttempts, Duration delay, double multiplier, Duration maxDelay, double jitter) {

  static RetryPolicy of(ActivationProperties properties) {
    Duration delay = properties.duration("retryDelay", "1s");
    Duration maxDelay = properties.duration("maxRetryDelay", "1m");
    if (maxDelay.compareTo(delay) < 0) {
      properties.forbid("is less than retryDelay", "maxRetryDelay");
      maxDelay = delay;
    }
    return new RetryPolicy(
        properties.number("maxAttempts", 5, 1, 1_000_000_000),
        delay,
        properties.decimal("retryMultiplier", 2, 1, 1000),
        maxDelay,
        properties.decimal("retryJitter", 0.2, 0, 1));
  }

  /** The wait after a message's first, second or later failure. It never exceeds the cap. */
  long delayMillis(int failures) {
    double cap = (double) maxDelay.toMillis();
    double growth = Math.min(Math.pow(multiplier, failures - 1), cap);
    double nominal = Math.min(cap, (double) delay.toMillis() * growth);
    double least = nominal * (1 - jitter);
    double most = Math.min(cap, nominal * (1 + jitter));
    return Math.round(least + (most - least) * ThreadLocalRandom.current().nextDouble());
  }
}
