package io.warren.bench.server;

import io.warren.bench.Comparison;
import io.warren.bench.Result;
import io.warren.bench.server.app.Round;
import io.warren.harness.AppServer;
import io.warren.harness.ServerKind;
import io.warren.harness.WildFly;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The rows of the comparison inside a server. */
@Command(
    name = "server",
    description =
        "Compares Warren with a tuned Artemis in one WildFly, or runs it in Payara Micro.")
public final class ServerCommand implements Callable<Integer> {
  private static final String ARTEMIS = "/subsystem=messaging-activemq/server=default";
  private static final int FIRST_COUNT = 5_000;
  private static final int LARGEST_COUNT = 500_000;

  @Mixin Comparison comparison = new Comparison(5);

  @Option(
      names = "--payara",
      description = "Uses Payara Micro, which has no broker to compare with.")
  boolean payara;

  @Option(names = "-J", description = "An option for the server's JVM, such as a profiler.")
  List<String> jvmOptions = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    try (AppServer server = (payara ? ServerKind.PAYARA : ServerKind.WILDFLY).create("bench")) {
      jvmOptions.addAll(List.of("-Xms2g", "-Xmx2g"));
      server.jvmOptions(jvmOptions.toArray(String[]::new));
      if (server instanceof WildFly wildFly) {
        startWithArtemis(wildFly);
        server.deploy(BenchmarkWar.of("jms"));
      } else {
        server.start();
      }
      server.deployAdapter(Path.of("../rar/target/warren.rar").toAbsolutePath().normalize());
      server.deploy(BenchmarkWar.of("warren"));
      comparison.printHeading("Artemis");
      row(server, "MDB drains a queue, one transaction each", "queue=" + Round.SINK, true);
      row(server, "EJB sends, one transaction each, 1 thread", "senders=1", true);
      row(server, "EJB sends, one transaction each, 8 threads", "senders=8", true);
      row(server, "MDB consumes and publishes", "queue=" + Round.RELAY, true);
      row(server, "MDB consumes and inserts a row (two-phase)", "queue=" + Round.INSERT, true);
      row(server, "MDB in batches of 100", "queue=" + Round.BATCH, false);
    }
    return 0;
  }

  /** A short journal timeout and no paging; the recovery timers go back to WildFly's own. */
  private static void startWithArtemis(WildFly server) throws IOException, InterruptedException {
    server.fullProfile().property("RecoveryEnvironmentBean.periodicRecoveryPeriod", null);
    server.property("RecoveryEnvironmentBean.recoveryBackoffPeriod", null);
    server.property("JTAEnvironmentBean.orphanSafetyInterval", null).start();
    server.write(ARTEMIS, "journal-buffer-timeout", 100_000);
    server.write(ARTEMIS + "/address-setting=#", "max-size-bytes", -1);
    server.stop();
    server.start();
    for (String queue : List.of(Round.SINK, Round.RELAY, Round.INSERT)) {
      server.manage(
          ARTEMIS + "/jms-queue=" + queue,
          "add",
          Map.of("entries", List.of("java:global/jms/" + queue)));
    }
  }

  private void row(AppServer server, String name, String query, boolean inJms) throws Exception {
    comparison.compare(
        name, runs(server, "warren", query), inJms && !payara ? runs(server, "jms", query) : null);
  }

  /** Each run takes as many messages as the one before could have done in the time. */
  private Comparison.Run runs(AppServer server, String flavour, String query) {
    int[] count = {0};
    return () -> {
      if (count[0] == 0) {
        count[0] = countFor(run(server, flavour, query, FIRST_COUNT));
      }
      Result result = run(server, flavour, query, count[0]);
      count[0] = countFor(result);
      return result;
    };
  }

  private int countFor(Result last) {
    return (int)
        Math.min(LARGEST_COUNT, last.perSecond() * comparison.runLength().toMillis() / 1000);
  }

  /** One run in the benchmark application. */
  public static Result run(AppServer server, String flavour, String query, int count)
      throws IOException, InterruptedException {
    String answer = server.get("/bench-" + flavour + "/run?" + query + "&count=" + count);
    long[] nanos = Arrays.stream(answer.split(" ", -1)).mapToLong(Long::parseLong).toArray();
    Result result = Result.of(count, nanos[0]).withCpu(Duration.ofNanos(nanos[1]));
    return nanos.length > 2 ? result.withLatency(nanos[2], nanos[3]) : result;
  }
}
