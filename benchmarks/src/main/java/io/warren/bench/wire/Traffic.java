package io.warren.bench.wire;

import io.warren.bench.Comparison;
import io.warren.bench.Result;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** One run of a flow against one broker. It fails unless every message arrived exactly once. */
final class Traffic implements AutoCloseable {
  /** A broker on this machine. Its CPU time is not measured if the process id is 0. */
  record Target(int port, long pid) {
    Duration cpuTime() {
      return pid == 0 ? Duration.ZERO : Comparison.cpuTime(pid);
    }
  }

  private static final long STALL_NANOS = Duration.ofMinutes(2).toNanos();

  private final Flow flow;
  private final List<Producer> producers = new ArrayList<>();
  private final List<Receiver> receivers = new ArrayList<>();
  private final List<Future<?>> receiving = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private Target target;
  private Duration cpuAtStart = Duration.ZERO;
  private long start;

  Traffic(Target target, Flow flow) throws IOException {
    this.target = target;
    this.flow = flow;
    try (Wire wire = new Wire(target.port)) {
      flow.delete(wire);
      flow.declare(wire);
    }
    for (int id = 0; id < flow.producers; id++) {
      producers.add(new Producer(target.port, flow, id));
    }
  }

  /** Producers and consumers together, timed until the last delivery. */
  static Result run(Target target, Flow flow, Duration length) throws Exception {
    try (Traffic traffic = new Traffic(target, flow)) {
      traffic.subscribe();
      traffic.startClock();
      traffic.send(length.toNanos(), Integer.MAX_VALUE);
      return traffic.awaitAll().withLatency(traffic.latency());
    }
  }

  /** The broker has restarted. */
  void retarget(Target restarted) {
    target = restarted;
  }

  /** Sends that many from each producer, with nobody consuming. */
  Result fill(int count) throws InterruptedException, ExecutionException {
    startClock();
    send(Long.MAX_VALUE, count);
    return result(sent(), System.nanoTime());
  }

  Result drain() throws IOException, InterruptedException, ExecutionException {
    startClock();
    subscribe();
    return awaitAll();
  }

  Result drainByGet() throws IOException, InterruptedException, ExecutionException {
    Receiver receiver = new Receiver(target.port, flow);
    receivers.add(receiver);
    startClock();
    receiver.fetch(flow.queues.get(0), sent());
    return awaitAll();
  }

  private void startClock() {
    cpuAtStart = target.cpuTime();
    start = System.nanoTime();
  }

  private void subscribe() throws IOException {
    for (int i = 0; i < flow.consumers; i++) {
      int index = i;
      List<String> queues = new ArrayList<>();
      IntStream.range(0, flow.queues.size())
          .filter(each -> each % flow.consumers == index)
          .forEach(each -> queues.add(flow.queues.get(each)));
      if (flow.settling == Flow.Settling.DEAD_LETTER) {
        queues.add(Flow.DETOUR);
      }
      Receiver receiver = new Receiver(target.port, flow);
      receivers.add(receiver);
      receiver.subscribe(queues);
      receiving.add(
          threads.submit(
              () -> {
                receiver.receive();
                return null;
              }));
    }
  }

  private void send(long nanos, int most) throws InterruptedException, ExecutionException {
    List<Future<?>> sending = new ArrayList<>();
    for (Producer producer : producers) {
      sending.add(
          threads.submit(
              () -> {
                producer.send(nanos, most);
                return null;
              }));
    }
    for (Future<?> each : sending) {
      each.get();
    }
  }

  private long sent() {
    return producers.stream().mapToLong(each -> each.sent).sum() * flow.copies;
  }

  private long received() {
    return receivers.stream().mapToLong(each -> each.received).sum();
  }

  private Result awaitAll() throws InterruptedException, ExecutionException {
    long progressAt = System.nanoTime();
    for (long seen = -1; received() < sent() && System.nanoTime() - progressAt < STALL_NANOS; ) {
      if (received() > seen) {
        seen = received();
        progressAt = System.nanoTime();
      }
      for (Future<?> each : receiving) {
        if (each.isDone()) {
          each.get();
        }
      }
      Thread.sleep(5);
    }
    long given = producers.stream().mapToLong(each -> each.fingerprint).sum() * flow.copies;
    if (received() != sent()
        || given != receivers.stream().mapToLong(each -> each.fingerprint).sum()) {
      throw new IllegalStateException(
          "not every message arrived exactly once: sent " + sent() + ", received " + received());
    }
    return result(
        sent(), receivers.stream().mapToLong(each -> each.lastArrival).max().orElseThrow());
  }

  private Result result(long count, long end) {
    return Result.of(count, end - start).withCpu(target.cpuTime().minus(cpuAtStart));
  }

  private Histogram latency() {
    Histogram all = new Histogram(2);
    receivers.forEach(each -> all.add(each.latency));
    return all;
  }

  @Override
  public void close() throws IOException {
    for (Producer producer : producers) {
      producer.close();
    }
    for (Receiver receiver : receivers) {
      receiver.close();
    }
    threads.shutdown();
    try (Wire wire = new Wire(target.port)) {
      flow.delete(wire);
    }
  }
}
