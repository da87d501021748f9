package io.warren.bench.wire;

import io.warren.bench.BrokerProcess;
import io.warren.bench.Comparison;
import io.warren.bench.Comparison.Row;
import io.warren.bench.Result;
import io.warren.bench.wire.Traffic.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The rows of the comparison over TCP. */
@Command(name = "wire", description = "Compares Warren over TCP with a RabbitMQ on this machine.")
public final class WireCommand implements Callable<Integer> {
  private interface Work {
    Result against(Target target) throws Exception;
  }

  @Mixin Comparison comparison = new Comparison(1);

  @Option(
      names = "--peer-port",
      description = "RabbitMQ's port on 127.0.0.1. Without it, Warren runs alone.")
  int peerPort;

  @Option(
      names = "--peer-pid",
      description = "RabbitMQ's process or its parent, to measure its CPU time.")
  long peerPid;

  @Option(names = "--sync-delay", description = "Milliseconds to add to each of Warren's syncs.")
  int syncDelay;

  @Option(names = "-J", description = "An option for Warren's JVM, such as a profiler.")
  List<String> jvmOptions = new ArrayList<>();

  private Target warren = new Target(0, 0);

  @Override
  public Integer call() throws Exception {
    try (BrokerProcess broker = new BrokerProcess(jvmOptions, syncDelay)) {
      warren = new Target(broker.port(), broker.pid());
      System.out.printf("Broker.start took %d ms in a new JVM.%n", broker.startMillis());
      comparison.printHeading("RabbitMQ");
      mainRows();
      widerRows();
      routingRows();
    }
    return 0;
  }

  private void mainRows() throws Exception {
    atHalfSpeed("16 B transient", flow("16 B transient, auto-ack", Flows.tiny()), Flows::tiny);
    atHalfSpeed(
        "1 KiB persistent",
        flow("1 KiB persistent, 1,000 confirms in flight", Flows.confirmed(1000)),
        () -> Flows.confirmed(1000));
    flow("1 KiB persistent, waiting for each confirm", Flows.confirmed(1));
    flow("1 KiB persistent, commit each, 1 producer", Flows.committed(1));
    flow("1 KiB persistent, commit each, 8 producers", Flows.committed(8));
    flow("1 KiB persistent, commit each, 64 producers", Flows.committed(64));
    flow("16 B fan-out to 10 queues, deliveries", Flows.tiny().fanOut(10));
    flow("256 KiB persistent, 16 confirms in flight", Flows.large());
  }

  private void widerRows() throws Exception {
    flow("topic exchange, 1,000 bindings", Flows.keyed("topic", 1000));
    flow("headers exchange, 100 bindings", Flows.headers(100));
    flow("1,000 busy queues", Flows.manyQueues(1000));
    flow("200 connections", Flows.manyConnections(100));
    flow("10 priorities", Flows.priorities());
    flow("each requeued once", Flows.requeued());
    flow("each rejected and dead-lettered", Flows.deadLettered());
    row("each delayed 100 ms", target -> run(target, Flows.delayed(target.equals(warren))));
    row("basic.get", WireCommand::get);
    row("RPC round trips", target -> RoundTrips.rpc(target, comparison.runLength()));
    row(
        "declaring up to 10,000 durable queues",
        target -> RoundTrips.declare(target, comparison.runLength(), 10_000));
    row("draining 250,000 of 1 KiB from disk", WireCommand::drain);
  }

  /** Warren alone: the cost of routing should not depend on the bindings that do not match. */
  private void routingRows() throws Exception {
    for (String type : List.of("direct", "topic")) {
      for (int bindings : List.of(10, 100_000)) {
        comparison.compare(
            "routing only: %s, %,d bindings".formatted(type, bindings),
            () -> run(warren, Flows.keyed(type, bindings)),
            null);
      }
    }
  }

  private void atHalfSpeed(String name, @Nullable Row top, Supplier<Flow> flow) throws Exception {
    Result peer = top == null ? null : top.peer();
    if (peer != null) {
      Flow paced = flow.get().perSecond(peer.perSecond() / 2);
      comparison.time(
          name + " at half of RabbitMQ's rate",
          () -> run(warren, paced),
          onPeer(target -> run(target, paced)));
    }
  }

  private @Nullable Row flow(String name, Flow flow) throws Exception {
    return row(name, target -> run(target, flow));
  }

  private @Nullable Row row(String name, Work work) throws Exception {
    return comparison.compare(name, () -> work.against(warren), onPeer(work));
  }

  private Comparison.@Nullable Run onPeer(Work work) {
    return peerPort == 0 ? null : () -> work.against(new Target(peerPort, peerPid));
  }

  private Result run(Target target, Flow flow) throws Exception {
    return Traffic.run(target, flow, comparison.runLength());
  }

  private static Result get(Target target) throws Exception {
    try (Traffic traffic =
        new Traffic(target, Flows.confirmed(1000).settling(Flow.Settling.AUTOMATIC))) {
      traffic.fill(20_000);
      return traffic.drainByGet();
    }
  }

  private static Result drain(Target target) throws Exception {
    try (Traffic traffic = new Traffic(target, Flows.backlog(1024))) {
      traffic.fill(250_000);
      return traffic.drain();
    }
  }
}
