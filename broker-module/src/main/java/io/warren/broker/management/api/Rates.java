package io.warren.broker.management.api;

import io.warren.broker.management.json.Fields;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Works out the {@code _details.rate} of figures from their values at earlier requests. Nothing is
 * sampled in between, so a broker that nobody watches does no work.
 */
final class Rates {
  private static final long MIN_WINDOW = TimeUnit.SECONDS.toNanos(1);
  private static final long MAX_WINDOW = TimeUnit.MINUTES.toNanos(10);

  /** Figures at a moment, with their rates over the window that ended then. */
  private record Sample(long time, long[] values, float[] rates) {}

  private final Map<Object, Sample> samples = new HashMap<>();
  private final LongSupplier nanoTime;
  private long swept;

  Rates(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    this.swept = nanoTime.getAsLong();
  }

  /** Each cumulative counter followed by its rate. A subject always has the same counters. */
  Fields ofCounters(Object subject, Fields counters) {
    return withRates(subject, counters, 0);
  }

  /** Like {@link #ofCounters}, for figures that also fall. */
  Fields ofGauges(Object subject, Fields gauges) {
    return withRates(subject, gauges, Double.NEGATIVE_INFINITY);
  }

  private Fields withRates(Object subject, Fields figures, double lowest) {
    long[] values = figures.values().stream().mapToLong(v -> ((Number) v).longValue()).toArray();
    float[] rates = sample(subject, values).rates();
    Fields detailed = new Fields();
    int i = 0;
    for (String name : figures.keySet()) {
      double rate = Math.max(lowest, Math.round(rates[i] * 10.0) / 10.0);
      detailed.and(name, values[i++]).and(name + "_details", Fields.of("rate", rate));
    }
    return detailed;
  }

  private synchronized Sample sample(Object subject, long[] values) {
    long now = nanoTime.getAsLong();
    if (now - swept > MAX_WINDOW) {
      samples.values().removeIf(old -> now - old.time() > MAX_WINDOW);
      swept = now;
    }
    Sample last = samples.get(subject);
    if (last != null && now - last.time() < MIN_WINDOW) {
      return last;
    }
    float[] rates = new float[values.length];
    for (int i = 0; last != null && i < values.length; i++) {
      rates[i] = (float) ((values[i] - last.values()[i]) * 1e9 / (now - last.time()));
    }
    Sample next = new Sample(now, values, rates);
    samples.put(subject, next);
    return next;
  }
}
