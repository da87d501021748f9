package io.warren.broker.store.simulation;

import io.warren.broker.engine.Engine;
import io.warren.broker.engine.VirtualHost;
import io.warren.broker.engine.queue.Depth;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.session.Branch;
import io.warren.broker.store.segment.Entry;
import io.warren.broker.store.simulation.Model.Copy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Holds everything in an idle engine against the model. */
final class Comparison {
  private record Found(Entry entry, int number) {}

  private record Line(long order, int number, int size, int failures, long expiresAt) {}

  private static final Comparator<Line> ANY_ORDER_AMONG_EQUALS =
      Comparator.comparingLong(Line::order)
          .thenComparingInt(Line::number)
          .thenComparingInt(Line::failures);

  private Comparison() {}

  static void check(Engine engine, Model model) {
    VirtualHost host = engine.virtualHosts().get("/");
    for (QueueKind kind : QueueKind.values()) {
      Queue queue = queueOf(host, kind);
      expect(kind + " exists", queue != null, model.queues.contains(kind));
      if (queue != null) {
        checkMessages(queue, kind, model);
        expect(
            kind + " is bound",
            queue.inboundBindings().stream()
                .anyMatch(each -> each.source().name().equals(Workload.FANOUT)),
            model.bound.contains(kind));
      }
    }
    Map<Integer, Branch.State> branches =
        engine.branches().list().stream()
            .collect(Collectors.toMap(each -> each.id().formatId(), Branch::state));
    expect("branches", new TreeMap<>(branches), model.branches);
  }

  static void expect(String what, Object actual, Object expected) {
    if (!Objects.equals(actual, expected)) {
      throw new AssertionError("%s: expected%n%s%nbut found%n%s".formatted(what, expected, actual));
    }
  }

  private static Queue queueOf(VirtualHost host, QueueKind kind) {
    if (kind != QueueKind.DELAYED) {
      return host.queue(kind.queue());
    }
    Exchange exchange = host.exchange(Workload.DELAYING);
    return exchange == null ? null : host.delayQueue(exchange);
  }

  private static void checkMessages(Queue queue, QueueKind kind, Model model) {
    List<Found> found = new ArrayList<>();
    queue.browse((entry, message) -> found.add(new Found(entry, Sent.numberOf(message))));

    List<Copy> ready = model.ready(kind);
    List<Line> expected = new ArrayList<>();
    for (Copy copy : ready) {
      expected.add(
          new Line(
              copy.order, copy.sent.number(), copy.sent.size(), copy.failures, copy.expiresAt));
    }
    List<Line> actual = new ArrayList<>();
    for (Found each : found) {
      long order = actual.size() < ready.size() ? ready.get(actual.size()).order : Long.MAX_VALUE;
      Entry entry = each.entry;
      actual.add(
          new Line(order, each.number, entry.bodySize(), entry.failures(), entry.expiresAt()));
    }
    expected.sort(ANY_ORDER_AMONG_EQUALS);
    actual.sort(ANY_ORDER_AMONG_EQUALS);
    expect("messages of " + kind, actual, expected);

    long all = model.where(each -> each.kind == kind).size();
    long taken = model.where(each -> each.kind == kind && each.isTaken()).size();
    long bytes = ready.stream().mapToLong(each -> each.sent.size()).sum();
    expect(
        "depth of " + kind,
        queue.depth(),
        new Depth(ready.size(), bytes, taken, all - taken - ready.size()));
  }
}
