package io.warren.broker.store.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code -Dsimulation.crashes} sets the length of the run, and {@code .seed} its first seed. */
@ExtendWith(QuietLog.class)
class CrashSimulationTest {
  @Test
  void confirmedWorkSurvivesEveryCrash() {
    long crashes = Long.getLong("simulation.crashes", 3_000);
    Tally tally = new Tally();
    for (long seed = Long.getLong("simulation.seed", 0);
        tally.of(Tally.CRASHES) < crashes;
        seed++) {
      try {
        new Simulation(seed, tally, () -> false).run();
      } catch (IOException | RuntimeException | AssertionError e) {
        throw new AssertionError("Repeat with -Dsimulation.seed=" + seed + ": " + e, e);
      }
      tally.count("seeds");
      if (tally.of("seeds") % 500 == 0) {
        System.out.println("So far: " + tally);
      }
    }
    System.out.println("Crash simulation: " + tally);
    assertThat(tally.of("comparisons")).isGreaterThan(crashes / 2);
  }

  /** Finds every line of the store that syncs, and runs the simulation as if it were not there. */
  @TestFactory
  Stream<DynamicTest> everySyncIsMissedIfRemoved() throws IOException {
    Set<String> lines = new TreeSet<>();
    for (long seed = 0; seed < 5; seed++) {
      new Simulation(
              seed,
              new Tally(),
              () -> {
                lines.add(syncingLine());
                return false;
              })
          .run();
    }
    assertThat(lines).hasSizeGreaterThanOrEqualTo(6);
    return lines.stream().map(line -> dynamicTest(line, () -> assertCaughtWithout(line)));
  }

  private static void assertCaughtWithout(String line) {
    assertThat(LongStream.range(0, 5_000).anyMatch(seed -> failsWithout(line, seed)))
        .as("some seed fails without the sync at " + line)
        .isTrue();
  }

  private static boolean failsWithout(String line, long seed) {
    try {
      new Simulation(seed, new Tally(), () -> syncingLine().equals(line)).run();
      return false;
    } catch (IOException | UncheckedIOException | AssertionError e) {
      System.out.println("Without the sync at " + line + ", seed " + seed + " finds: " + e);
      return true;
    }
  }

  private static String syncingLine() {
    String simulation = Simulation.class.getPackageName();
    return StackWalker.getInstance()
        .walk(frames -> frames.filter(it -> !it.getClassName().startsWith(simulation)).findFirst())
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .orElseThrow();
  }
}
