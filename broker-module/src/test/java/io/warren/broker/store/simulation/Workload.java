package io.warren.broker.store.simulation;

import static io.warren.broker.store.simulation.Comparison.expect;

import io.warren.broker.engine.Engine;
import io.warren.broker.engine.queue.Outcome;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.Branch.State;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.DeathReason;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.Fetched;
import io.warren.broker.session.Pressure;
import io.warren.broker.session.Session;
import io.warren.broker.session.Transaction;
import io.warren.broker.store.simulation.Model.Copy;
import io.warren.broker.store.simulation.Model.Pending;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;

/** A client that does random things to one run of the engine, and the same to the model. */
final class Workload {
  static final String FANOUT = "fanout";
  static final String DELAYING = "delaying";
  private static final List<QueueKind> READABLE =
      List.of(QueueKind.values()).stream().filter(each -> each != QueueKind.DELAYED).toList();

  private final Engine engine;
  private final Model model;
  private final Random random;
  private final IntSupplier numbers;
  private final LongConsumer knownDurable;
  private final List<QueueKind> favourites;
  private final int appetite;
  private Session session;

  /** The consumer is told of steps that the engine has shown to be durable. */
  Workload(
      Engine engine, Model model, Random random, IntSupplier numbers, LongConsumer knownDurable) {
    this.engine = engine;
    this.model = model;
    this.random = random;
    this.numbers = numbers;
    this.knownDurable = knownDurable;
    this.session = Sessions.open(engine);
    this.favourites = List.of(any(QueueKind.TARGETS), any(QueueKind.TARGETS));
    this.appetite = 1 + random.nextInt(12);
  }

  void declareAll() {
    FieldTable delays = FieldTable.of(Map.of("x-delayed-type", "fanout"));
    session
        .topology()
        .declareExchange(
            new ExchangeDefinition(FANOUT, "fanout", true, false, false, FieldTable.EMPTY));
    session
        .topology()
        .declareExchange(
            new ExchangeDefinition(DELAYING, "x-delayed-message", true, false, false, delays));
    model.queues.add(QueueKind.DELAYED);
    READABLE.stream().filter(each -> each != QueueKind.PARKED).forEach(this::declare);
    session.topology().bind(Sessions.binding(DELAYING, QueueKind.DUE.queue()));
  }

  void act() {
    int choice = random.nextInt(100);
    if (choice < 30) {
      repeat(8, () -> publish(null, 0));
    } else if (choice < 52) {
      QueueKind kind = random.nextBoolean() ? any(favourites) : any(READABLE);
      repeat(appetite, () -> get(kind, random.nextInt(3) == 0, false));
    } else if (choice < 72) {
      repeat(appetite, this::settle);
    } else if (choice < 84) {
      transact();
    } else if (choice < 92) {
      endBranch();
    } else if (choice < 94) {
      session.close();
      model.closeSession();
      session = Sessions.open(engine);
    } else {
      changeTopology(any(QueueKind.TARGETS));
    }
  }

  /** Takes every ready message. The log must be idle. */
  void drain() {
    for (QueueKind kind : READABLE) {
      for (int left = model.ready(kind).size(); left >= 0; left--) {
        get(kind, true, true);
      }
    }
  }

  private void publish(Transaction transaction, int transactionNumber) {
    if (engine.pressure() == Pressure.LOW_DISK) {
      return;
    }
    int number = numbers.getAsInt();
    int route = random.nextInt(10);
    boolean delayed = route == 0;
    boolean duplicate = route == 1 && transaction == null && !model.seen.isEmpty();
    QueueKind target =
        duplicate ? QueueKind.UNIQUE : route < 7 ? any(favourites) : any(QueueKind.TARGETS);
    Sent sent =
        new Sent(
            number,
            duplicate ? any(model.seen).id() : number,
            bodySize(),
            random.nextInt(4) > 0,
            random.nextInt(4),
            delayed || random.nextInt(5) == 0 ? someDays() : 0);
    List<QueueKind> kinds;
    if (delayed) {
      kinds = List.of(QueueKind.DELAYED);
      session.publish(sent.toMessage(DELAYING, "", true), transaction);
    } else if (route < 8) {
      kinds = model.queues.contains(target) ? List.of(target) : List.of();
      session.publish(sent.toMessage("", target.queue(), false), transaction);
    } else {
      kinds = List.copyOf(model.bound);
      session.publish(sent.toMessage(FANOUT, "", false), transaction);
    }
    if (transaction == null) {
      model.publish(sent, kinds, 0);
    } else {
      kinds.forEach(kind -> model.pending.add(new Pending(transactionNumber, sent, kind)));
    }
  }

  /** The largest take several frames of the log. */
  private int bodySize() {
    int kind = random.nextInt(10_000);
    int limit = kind == 0 ? 5 << 20 : kind < 5 ? 1 << 20 : kind < 600 ? 40_000 : 600;
    return random.nextInt(Integer.BYTES, limit);
  }

  private long someDays() {
    return QueueKind.DAY / 2 + random.nextInt(3) * QueueKind.DAY;
  }

  private void get(QueueKind kind, boolean autoAck, boolean logIsIdle) {
    if (!model.queues.contains(kind) || (!autoAck && held().size() > 40)) {
      return;
    }
    List<Copy> ready = model.ready(kind);
    Fetched fetched = session.get(kind.queue(), autoAck);
    if (fetched == null) {
      // A commit that is not yet durable hides its messages, and those behind them.
      boolean mayBeHidden = !logIsIdle && model.copies.stream().anyMatch(it -> it.committedIn > 0);
      expect(kind + " has nothing to give", ready.isEmpty() || mayBeHidden, true);
      return;
    }
    int number = Sent.numberOf(fetched.delivery().message());
    int failures = fetched.delivery().failures();
    Copy copy =
        ready.stream()
            .takeWhile(each -> each.order == ready.get(0).order)
            .filter(each -> each.sent.number() == number && each.failures == failures)
            .findFirst()
            .orElseThrow(
                () ->
                    new AssertionError(
                        "%s gave message %d, with %d failures, but holds %s"
                            .formatted(
                                kind, number, failures, model.where(each -> each.kind == kind))));
    knownDurable.accept(copy.committedIn);
    copy.tag = fetched.delivery().tag();
    if (autoAck) {
      model.settle(copy, Outcome.ACK);
    }
  }

  private void settle() {
    if (held().isEmpty()) {
      return;
    }
    Copy copy = any(held());
    switch (random.nextInt(10)) {
      case 0 -> {
        session.deadLetter(copy.tag, DeathReason.REJECTED, FieldTable.EMPTY);
        model.deadLetter(copy);
      }
      case 1 -> {
        session.release(copy.tag);
        model.putBack(copy);
      }
      case 2 -> session.recordFailures(copy.tag, ++copy.failures);
      case 3 -> {
        long delay = random.nextBoolean() ? someDays() : 0;
        session.retry(copy.tag, ++copy.failures, delay);
        copy.notBefore = delay == 0 ? 0 : model.now + delay; // The clock may step back.
        model.putBack(copy);
      }
      default -> model.settle(copy, settle(copy, null));
    }
  }

  private Outcome settle(Copy copy, Transaction transaction) {
    Outcome outcome = random.nextBoolean() ? Outcome.ACK : any(List.of(Outcome.values()));
    if (outcome == Outcome.ACK) {
      session.ack(copy.tag, false, transaction);
    } else {
      session.reject(copy.tag, false, outcome == Outcome.REQUEUE, transaction);
    }
    return outcome;
  }

  private void transact() {
    int number = numbers.getAsInt();
    Transaction transaction = engine.begin();
    repeat(5, () -> publish(transaction, number));
    for (Copy copy : held()) {
      if (random.nextInt(3) == 0) {
        copy.outcome = settle(copy, transaction);
        copy.transaction = number;
      }
    }
    int ending = random.nextInt(10);
    if (ending < 5) {
      transaction.prepare(branchId(number), "");
      model.branches.put(number, State.PREPARED);
    } else if (ending < 9) {
      transaction.commit();
      model.endTransaction(number, true);
    } else {
      transaction.rollback();
      model.endTransaction(number, false);
    }
  }

  private void endBranch() {
    if (model.branches.isEmpty()) {
      return;
    }
    int number = any(List.copyOf(model.branches.keySet()));
    boolean commit = random.nextInt(3) > 0;
    if (model.branches.remove(number) != State.PREPARED) {
      engine.branches().forget(branchId(number));
    } else if (random.nextInt(4) == 0) {
      engine.branches().resolve(branchId(number), commit);
      model.branches.put(number, commit ? State.HEURISTIC_COMMIT : State.HEURISTIC_ROLLBACK);
    } else if (commit) {
      engine.branches().commit(branchId(number));
    } else {
      engine.branches().rollback(branchId(number));
    }
    model.endTransaction(number, commit);
  }

  private void changeTopology(QueueKind kind) {
    int choice = random.nextInt(5);
    if (!model.queues.contains(kind)) {
      declare(kind);
    } else if (choice == 0) {
      expect("purged", session.topology().purgeQueue(kind.queue()), model.purge(kind));
    } else if (choice == 1) {
      session.topology().deleteQueue(kind.queue(), false, false);
      model.delete(kind);
      if (random.nextBoolean()) {
        declare(kind);
      }
    } else if (model.bound.add(kind)) {
      session.topology().bind(Sessions.binding(FANOUT, kind.queue()));
    } else {
      session.topology().unbind(Sessions.binding(FANOUT, kind.queue()));
      model.bound.remove(kind);
    }
  }

  private void declare(QueueKind kind) {
    session.topology().declareQueue(kind.definition());
    model.queues.add(kind);
  }

  private List<Copy> held() {
    return model.where(each -> each.tag != 0 && each.transaction == 0);
  }

  private static BranchId branchId(int number) {
    return new BranchId(number, "0a", "0b");
  }

  private void repeat(int most, Runnable action) {
    for (int left = 1 + random.nextInt(most); left > 0; left--) {
      action.run();
    }
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
