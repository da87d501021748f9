package io.warren.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Times rows of work and prints them in Markdown. Warren and the peer take turns, so that a noisy
 * moment hits both. Commands take it as a mixin for its options.
 */
public final class Comparison {
  /** One timed run, which throws if a message was lost, repeated or out of order. */
  public interface Run {
    Result run() throws Exception;
  }

  /** The medians of a row. */
  public record Row(Result warren, @Nullable Result peer) {}

  @Option(
      names = "--runs",
      description = "Timed runs after the warm-up. Default: ${DEFAULT-VALUE}.")
  int runs = 3;

  @Option(
      names = "--warm-ups",
      description = "Untimed runs before them. Default: ${DEFAULT-VALUE}.")
  int warmUps;

  @Option(names = "--seconds", description = "The length of a run. Default: ${DEFAULT-VALUE}.")
  double seconds = 3;

  @Option(
      names = "--only",
      description = "Runs only the rows in whose name this expression is found.")
  Pattern only = Pattern.compile("");

  /** A server's code takes far longer than the broker's to be compiled. */
  public Comparison(int defaultWarmUps) {
    warmUps = defaultWarmUps;
  }

  public Duration runLength() {
    return Duration.ofMillis((long) (seconds * 1000));
  }

  public boolean includes(String name) {
    return only.matcher(name).find();
  }

  public void printHeading(String peer) {
    System.out.printf(
        "%n| Work | Warren /s | %1$s /s | Ratio | Warren p50 / p99 ms | %1$s p50 / p99 ms"
            + " | CPU µs each, Warren / %1$s |%n|---|--:|--:|--:|--:|--:|--:|%n",
        peer);
  }

  /** Warms up, times and prints a row. Returns null if {@code --only} leaves it out. */
  public @Nullable Row compare(String name, Run warren, @Nullable Run peer) throws Exception {
    return includes(name) ? time(name, warren, peer) : null;
  }

  /** Like {@link #compare}, whatever {@code --only} says. */
  public Row time(String name, Run warren, @Nullable Run peer) throws Exception {
    List<Result> ours = new ArrayList<>();
    List<Result> theirs = new ArrayList<>();
    for (int run = 0; run < warmUps + runs; run++) {
      ours.add(warren.run());
      if (peer != null) {
        theirs.add(peer.run());
      }
    }
    Row row = new Row(afterWarmUp(ours), peer == null ? null : afterWarmUp(theirs));
    print(name, row);
    return row;
  }

  /** The CPU time so far of a process and its descendants. */
  public static Duration cpuTime(long pid) {
    return ProcessHandle.of(pid).stream()
        .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
        .flatMap(process -> process.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }

  private Result afterWarmUp(List<Result> results) {
    return Result.median(results.subList(warmUps, results.size()));
  }

  private static void print(String name, Row row) {
    Result ours = row.warren;
    Result theirs =
        row.peer != null ? row.peer : new Result(0, Double.NaN, Double.NaN, Double.NaN, Double.NaN);
    System.out.println(
        Stream.of(
                name,
                figure("%,.0f", ours.perSecond()),
                figure("%,.0f", theirs.perSecond()),
                figure("%.1f×", ours.perSecond() / theirs.perSecond()),
                latency(ours),
                latency(theirs),
                figure("%.1f", ours.cpuMicros()) + " / " + figure("%.1f", theirs.cpuMicros()))
            .collect(Collectors.joining(" | ", "| ", " |")));
  }

  private static String latency(Result result) {
    return Double.isNaN(result.p50Micros())
        ? "–"
        : figure("%.2f", result.p50Micros() / 1e3)
            + " / "
            + figure("%.2f", result.p99Micros() / 1e3);
  }

  private static String figure(String format, double value) {
    return Double.isNaN(value) ? "–" : String.format(Locale.ROOT, format, value);
  }
}
