package io.warren.bench.wire;

import io.warren.bench.BrokerProcess;
import io.warren.bench.Comparison;
import io.warren.bench.Result;
import io.warren.bench.wire.Traffic.Target;
import io.warren.broker.message.MessageProperties;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Large loads on a broker with a small heap, which exits if that runs out. */
@Command(name = "size", description = "Runs Warren with huge backlogs in a small heap.")
public final class SizeCommand implements Callable<Integer> {
  private interface Trial {
    String run(BrokerProcess broker) throws Exception;
  }

  @Option(
      names = "--only",
      description = "Runs only the rows in whose name this expression is found.")
  Pattern only = Pattern.compile("");

  @Option(names = "-J", description = "An option for Warren's JVM, such as a profiler.")
  List<String> jvmOptions = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    System.out.printf("| Load | Heap | Outcome |%n|---|--:|---|%n");
    row("100 million persistent messages of 16 B", 128, broker -> backlog(broker, 100_000_000, 16));
    row("20 million persistent messages of 100 B", 128, broker -> backlog(broker, 20_000_000, 100));
    row(
        "5 million delayed by 20 to 30 s",
        128,
        broker -> deadlines(broker, Flows.delayedByExchange(20_000, 10_000)));
    row(
        "5 million with mixed TTLs of 20 to 30 s",
        128,
        broker -> deadlines(broker, Flows.delayedByExpiry(20_000, 10_000)));
    row(
        "1 million of 1 KiB, with a consumer that never acks",
        128,
        broker -> badConsumer(broker, true));
    row(
        "1 million of 1 KiB, with a consumer that stops reading",
        128,
        broker -> badConsumer(broker, false));
    row(
        "10,000 of 100 B fanned out to 1,000 queues",
        128,
        broker -> fillAndDrain(broker, Flows.backlog(100).fanOut(1000), 10_000));
    row("10,000 queues and 2,000 connections", 256, SizeCommand::crowd);
    return 0;
  }

  private void row(String name, int heapMebibytes, Trial trial) throws Exception {
    if (only.matcher(name).find()) {
      List<String> options = new ArrayList<>(jvmOptions);
      options.add("-Xmx" + heapMebibytes + "m");
      try (BrokerProcess broker = new BrokerProcess(options, 0)) {
        System.out.printf("| %s | %d MiB | %s |%n", name, heapMebibytes, trial.run(broker));
      }
    }
  }

  private static String backlog(BrokerProcess broker, int count, int size) throws Exception {
    Flow flow = Flows.backlog(size);
    Traffic.run(target(broker), flow, Duration.ofSeconds(3));
    Result shortQueue = Traffic.run(target(broker), flow, Duration.ofSeconds(3));
    try (Traffic traffic = new Traffic(target(broker), flow)) {
      Result in = traffic.fill(count);
      long disk = mebibytesIn(broker.dataDirectory());
      long killedAt = System.nanoTime();
      broker.killAndRestart();
      double restart = (System.nanoTime() - killedAt) / 1e9;
      traffic.retarget(target(broker));
      Result out = traffic.drain();
      Thread.sleep(Duration.ofSeconds(8).toMillis());
      return ("in at %,.0f/s, out in order at %,.0f/s (a short queue: %,.0f/s); %,d MiB on disk, %d after;"
              + " back %.1f s after `kill -9`")
          .formatted(
              in.perSecond(),
              out.perSecond(),
              shortQueue.perSecond(),
              disk,
              mebibytesIn(broker.dataDirectory()),
              restart);
    }
  }

  private static String deadlines(BrokerProcess broker, Flow flow) throws Exception {
    flow.size = 100;
    try (Traffic traffic = new Traffic(target(broker), flow)) {
      long start = System.nanoTime();
      Result in = traffic.fill(5_000_000);
      broker.killAndRestart();
      traffic.retarget(target(broker));
      traffic.drain();
      return "in at %,.0f/s; restarted in %.1f s after `kill -9`; all had arrived %.0f s after the first was sent"
          .formatted(in.perSecond(), broker.startMillis() / 1e3, (System.nanoTime() - start) / 1e9);
    }
  }

  private static String badConsumer(BrokerProcess broker, boolean reads) throws Exception {
    Flow flow = Flows.backlog(1024);
    try (Traffic traffic = new Traffic(target(broker), flow)) {
      Result in;
      long held;
      try (Wire bad = new Wire(broker.port());
          Wire admin = new Wire(broker.port())) {
        bad.consume(flow.queues.get(0), false);
        if (reads) {
          new Thread(() -> readUntilClosed(bad)).start();
        }
        in = traffic.fill(1_000_000);
        held = in.count() - admin.declareQueue(flow.queues.get(0), Map.of());
      }
      awaitReady(broker, flow.queues.get(0), in.count());
      traffic.drain();
      return "in at %,.0f/s; it was given %,d; once it left, all arrived in order"
          .formatted(in.perSecond(), held);
    }
  }

  private static void readUntilClosed(Wire wire) {
    try {
      while (true) {
        wire.read();
      }
    } catch (IOException e) {
      // It has played its part.
    }
  }

  private static void awaitReady(BrokerProcess broker, String queue, long count) throws Exception {
    try (Wire wire = new Wire(broker.port())) {
      for (int tries = 0; tries < 6000 && wire.declareQueue(queue, Map.of()) < count; tries++) {
        Thread.sleep(10);
      }
    }
  }

  private static String fillAndDrain(BrokerProcess broker, Flow flow, int count) throws Exception {
    try (Traffic traffic = new Traffic(target(broker), flow)) {
      return "copies in at %,.0f/s, out in order at %,.0f/s"
          .formatted(traffic.fill(count).perSecond(), traffic.drain().perSecond());
    }
  }

  private static String crowd(BrokerProcess broker) throws Exception {
    List<Wire> wires = new ArrayList<>();
    try {
      for (int queue = 0; queue < 10_000; queue++) {
        if (queue % 5 == 0) {
          wires.add(new Wire(broker.port(), 4096));
        }
        Wire wire = wires.get(wires.size() - 1);
        wire.declareQueue("crowd-" + queue, Map.of());
        wire.publish("", "crowd-" + queue, MessageProperties.PERSISTENT, new byte[1024]);
        wire.consume("crowd-" + queue, false);
      }
      Thread.sleep(Duration.ofSeconds(10).toMillis());
      Duration before = Comparison.cpuTime(broker.pid());
      Thread.sleep(Duration.ofSeconds(10).toMillis());
      Duration idle = Comparison.cpuTime(broker.pid()).minus(before);
      Path process = Path.of("/proc", String.valueOf(broker.pid()));
      return "each queue with a consumer and a message: %d threads, %d open files beside the sockets, %d ms of CPU in 10 idle seconds"
          .formatted(
              list(process.resolve("task")).length,
              list(process.resolve("fd")).length - wires.size(),
              idle.toMillis());
    } finally {
      for (Wire wire : wires) {
        wire.close();
      }
    }
  }

  private static Target target(BrokerProcess broker) {
    return new Target(broker.port(), broker.pid());
  }

  private static long mebibytesIn(Path directory) {
    return Arrays.stream(list(directory)).mapToLong(File::length).sum() >> 20;
  }

  private static File[] list(Path directory) {
    return Objects.requireNonNull(directory.toFile().listFiles());
  }
}
