package io.warren.bench;

import java.time.Duration;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.Histogram;

/** What one run measured. A figure that was not measured is NaN. */
public record Result(
    long count, double perSecond, double p50Micros, double p99Micros, double cpuMicros) {
  public static Result of(long count, long nanos) {
    return new Result(count, count * 1e9 / nanos, Double.NaN, Double.NaN, Double.NaN);
  }

  public Result withLatency(Histogram nanos) {
    return withLatency(nanos.getValueAtPercentile(50), nanos.getValueAtPercentile(99));
  }

  public Result withLatency(long p50Nanos, long p99Nanos) {
    return new Result(count, perSecond, p50Nanos / 1e3, p99Nanos / 1e3, cpuMicros);
  }

  /** Adds the CPU time that the broker took for the whole run. */
  public Result withCpu(Duration cpu) {
    return cpu.isZero()
        ? this
        : new Result(count, perSecond, p50Micros, p99Micros, cpu.toNanos() / 1e3 / count);
  }

  /** The median of each figure. */
  static Result median(List<Result> runs) {
    return new Result(
        (long) median(runs, Result::count),
        median(runs, Result::perSecond),
        median(runs, Result::p50Micros),
        median(runs, Result::p99Micros),
        median(runs, Result::cpuMicros));
  }

  private static double median(List<Result> runs, ToDoubleFunction<Result> figure) {
    return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
  }
}
