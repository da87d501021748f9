package io.warren.broker.engine.queue;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A queue's consumers. Those with room stand in line, by priority and then by turn. */
final class Consumers {
  private static final Comparator<Consumer> ORDER =
      (a, b) ->
          a.priority != b.priority
              ? Long.compare(b.priority, a.priority)
              : Long.compare(a.turn, b.turn);

  private final boolean singleActive;
  private final boolean quorum;
  private final Set<Consumer> all = new LinkedHashSet<>(2);
  private final PriorityQueue<Consumer> line = new PriorityQueue<>(1, ORDER);
  private long turns;

  /** The single active consumer: the earliest, on a quorum queue of the highest priority. */
  private @Nullable Consumer chosen;

  /** It was outranked, and has to settle its messages before the chosen one gets any. */
  private @Nullable Consumer retiring;

  Consumers(boolean singleActive, boolean quorum) {
    this.singleActive = singleActive;
    this.quorum = quorum;
  }

  int size() {
    return all.size();
  }

  List<Consumer> list() {
    return List.copyOf(all);
  }

  boolean conflictWith(Consumer newcomer) {
    return !all.isEmpty() && (newcomer.exclusive || earliest().exclusive);
  }

  void add(Consumer consumer) {
    all.add(consumer);
    if (singleActive && chosen == null) {
      chosen = consumer;
    } else if (quorum && chosen != null && consumer.priority > chosen.priority) {
      leaveLine(chosen);
      if (retiring == null && chosen.unsettled() > 0) {
        retiring = chosen;
      }
      chosen = consumer;
    }
    wake(consumer);
  }

  void remove(Consumer consumer) {
    all.remove(consumer);
    leaveLine(consumer);
    if (consumer == chosen) {
      chosen = all.isEmpty() ? null : successor();
    }
    if (retiring == consumer || retiring == chosen) {
      retiring = null;
    }
    if (chosen != null) {
      wake(chosen);
    }
  }

  private Consumer successor() {
    return quorum
        ? Collections.max(all, Comparator.comparingLong(each -> each.priority))
        : earliest();
  }

  private void leaveLine(Consumer consumer) {
    if (consumer.inLine) {
      line.remove(consumer);
      consumer.inLine = false;
    }
  }

  boolean isActive(Consumer consumer) {
    return singleActive ? consumer == chosen && retiring == null : all.contains(consumer);
  }

  void wake(Consumer consumer) {
    if (consumer == retiring && consumer.unsettled() == 0) {
      retiring = null;
      wake(Objects.requireNonNull(chosen));
    } else if (!consumer.inLine && isActive(consumer)) {
      consumer.inLine = true;
      consumer.turn = turns++;
      line.add(consumer);
    }
  }

  /** The first in line that can take a message. Those before it leave the line. */
  @Nullable Consumer next(Predicate<Consumer> canTake) {
    while (!line.isEmpty() && !canTake.test(line.element())) {
      line.remove().inLine = false;
    }
    return line.peek();
  }

  /** Sends the first in line behind its equals. */
  void rotate() {
    if (line.size() > 1) {
      Consumer served = line.remove();
      served.turn = turns++;
      line.add(served);
    }
  }

  private Consumer earliest() {
    return all.iterator().next();
  }
}
