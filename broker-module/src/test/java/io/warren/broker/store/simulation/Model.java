package io.warren.broker.store.simulation;

import static io.warren.broker.loop.Alarm.NEVER;

import io.warren.broker.engine.queue.Outcome;
import io.warren.broker.session.Branch.State;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What the broker should hold: one list of messages, and no disk. */
final class Model {
  /** A message in one queue. */
  static final class Copy implements Cloneable {
    QueueKind kind;
    Sent sent;

    /** Its place in the queue. Equals, such as those that expired together, go in any order. */
    long order;

    long expiresAt;
    int failures;
    long notBefore;

    /** The delivery tag, if the present session has it. */
    long tag;

    /** The transaction that has settled it, if any, and how. */
    int transaction;

    Outcome outcome;

    /** The step that committed it, which must be durable before anybody receives it. */
    long committedIn;

    int rank() {
      return kind == QueueKind.RANKED ? -sent.priority() : 0;
    }

    boolean isTaken() {
      return tag != 0 || transaction != 0;
    }

    boolean outlivesRestart() {
      return kind != QueueKind.SCRATCH
          && (sent.persistent() || kind == QueueKind.COUNTED || kind == QueueKind.PARKED);
    }

    @Override
    public String toString() {
      return "%n%s failures=%d tag=%d transaction=%d notBefore=%d committedIn=%d"
          .formatted(sent, failures, tag, transaction, notBefore, committedIn);
    }

    @Override
    public Copy clone() {
      try {
        return (Copy) super.clone();
      } catch (CloneNotSupportedException e) {
        throw new AssertionError(e);
      }
    }
  }

  /** One message of a transaction, for one queue. */
  record Pending(int transaction, Sent sent, QueueKind kind) {}

  final Set<QueueKind> queues = EnumSet.noneOf(QueueKind.class);
  final Set<QueueKind> bound = EnumSet.noneOf(QueueKind.class);
  final List<Copy> copies = new ArrayList<>();
  final List<Pending> pending = new ArrayList<>();
  final Map<Integer, State> branches = new TreeMap<>();

  /** The latest messages of the queue that detects duplicates. */
  final List<Sent> seen = new ArrayList<>();

  long step;
  long now;
  private long order;

  Model copy() {
    Model copy = new Model();
    copy.queues.addAll(queues);
    copy.bound.addAll(bound);
    copies.forEach(each -> copy.copies.add(each.clone()));
    copy.pending.addAll(pending);
    copy.branches.putAll(branches);
    copy.seen.addAll(seen);
    copy.step = step;
    copy.order = order;
    return copy;
  }

  void beginStep(long time) {
    now = time;
    step++;
    order++;
  }

  List<Copy> where(Predicate<Copy> wanted) {
    return copies.stream().filter(wanted).toList();
  }

  /** In the order of delivery. */
  List<Copy> ready(QueueKind kind) {
    return copies.stream()
        .filter(each -> each.kind == kind && !each.isTaken() && each.notBefore <= now)
        .sorted(Comparator.comparingInt(Copy::rank).thenComparingLong(each -> each.order))
        .toList();
  }

  void publish(Sent sent, Collection<QueueKind> kinds, long committedIn) {
    for (QueueKind kind : kinds) {
      if (kind == QueueKind.UNIQUE) {
        if (seen.stream().anyMatch(each -> each.id() == sent.id())) {
          continue;
        }
        seen.add(sent);
        seen.subList(0, Math.max(0, seen.size() - QueueKind.WINDOW)).clear();
      }
      long lifetime = sent.lifetime() > 0 ? sent.lifetime() : NEVER;
      if (kind == QueueKind.BRIEF) {
        lifetime = Math.min(lifetime, QueueKind.BRIEF_TTL);
      }
      order++;
      Copy copy = add(sent, kind);
      copy.expiresAt = lifetime == NEVER ? NEVER : now + lifetime;
      copy.committedIn = committedIn;
    }
  }

  void settle(Copy copy, Outcome outcome) {
    copy.transaction = 0;
    if (outcome == Outcome.ACK) {
      copies.remove(copy);
    } else if (outcome == Outcome.REJECT) {
      die(copy);
    } else if (copy.kind != QueueKind.COUNTED) {
      putBack(copy);
    } else if (++copy.failures > QueueKind.DELIVERY_LIMIT) {
      deadLetter(copy);
    } else {
      putBack(copy);
    }
  }

  void putBack(Copy copy) {
    copy.tag = 0;
    if (copy.expiresAt <= now) {
      die(copy);
    }
  }

  /** Never drops it. */
  void deadLetter(Copy copy) {
    copies.remove(copy);
    add(copy.sent, copy.kind.deadLetters() ? QueueKind.DEAD : QueueKind.PARKED);
  }

  void endTransaction(int transaction, boolean commit) {
    for (Copy copy : where(each -> each.transaction == transaction)) {
      copy.transaction = 0;
      if (commit || copy.tag == 0) {
        settle(copy, commit ? copy.outcome : Outcome.REQUEUE);
      }
    }
    for (Pending each : pending) {
      if (commit && each.transaction == transaction) {
        publish(each.sent, List.of(each.kind), step);
      }
    }
    pending.removeIf(each -> each.transaction == transaction);
  }

  void closeSession() {
    where(each -> each.tag != 0 && each.transaction == 0)
        .forEach(each -> settle(each, Outcome.REQUEUE));
    copies.forEach(each -> each.tag = 0);
  }

  long purge(QueueKind kind) {
    List<Copy> purged = where(each -> each.kind == kind && !each.isTaken());
    copies.removeAll(purged);
    return purged.size();
  }

  void delete(QueueKind kind) {
    queues.remove(kind);
    bound.remove(kind);
    copies.removeIf(each -> each.kind == kind);
    pending.removeIf(each -> each.kind == kind);
    if (kind == QueueKind.UNIQUE) {
      seen.clear();
    }
  }

  void passTime(long time) {
    now = time;
    where(each -> !each.isTaken() && each.expiresAt <= now).forEach(this::die);
  }

  void restart() {
    delete(QueueKind.SCRATCH);
    copies.removeIf(each -> !each.outlivesRestart());
    copies.forEach(each -> each.tag = 0);
    seen.removeIf(each -> !each.persistent());
  }

  private void die(Copy copy) {
    copies.remove(copy);
    if (copy.kind == QueueKind.DELAYED) {
      add(copy.sent, QueueKind.DUE);
    } else if (copy.kind.deadLetters()) {
      add(copy.sent, QueueKind.DEAD);
    }
  }

  private Copy add(Sent sent, QueueKind kind) {
    Copy copy = new Copy();
    copy.kind = kind;
    copy.sent = sent;
    copy.order = order;
    copy.expiresAt = NEVER;
    copies.add(copy);
    queues.add(kind);
    return copy;
  }
}
