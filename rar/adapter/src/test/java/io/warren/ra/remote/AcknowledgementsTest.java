package io.warren.ra.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AcknowledgementsTest {
  private static final int COUNT = 20_000;

  private final Background background = new Background();
  private final NavigableSet<Long> atBroker = new ConcurrentSkipListSet<>();
  private final Set<Long> acknowledged = ConcurrentHashMap.newKeySet();
  private final List<String> faults = new CopyOnWriteArrayList<>();
  private final AtomicInteger frames = new AtomicInteger();
  private final Acknowledgements acknowledgements = new Acknowledgements(this::receive, background);

  @AfterEach
  void stop() {
    background.close(() -> {});
  }

  private void receive(long tag, boolean multiple) {
    frames.incrementAndGet();
    if (!atBroker.contains(tag)) {
      faults.add("unknown tag " + tag);
    }
    Set<Long> covered = new TreeSet<>(multiple ? atBroker.headSet(tag, true) : Set.of(tag));
    if (!acknowledged.containsAll(covered)) {
      faults.add("tag " + tag + " covers a delivery that was not acknowledged");
    }
    atBroker.removeAll(covered);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 16, 500})
  void settlesExactlyWhatWasAcknowledgedInWhateverOrder(int prefetch) {
    Random random = new Random(prefetch);
    List<Long> held = new ArrayList<>();
    for (long next = 1; next <= COUNT || !held.isEmpty(); ) {
      if (next <= COUNT && held.size() < prefetch) {
        atBroker.add(next);
        acknowledgements.delivered(next);
        held.add(next++);
        continue;
      }
      long tag = held.remove(random.nextInt(Math.min(held.size(), 16)));
      if (random.nextInt(20) == 0) {
        atBroker.remove(tag);
        acknowledgements.refused(tag);
      } else {
        acknowledged.add(tag);
        acknowledgements.add(tag);
      }
    }

    RemoteFixture.eventually().until(atBroker::isEmpty);
    assertThat(faults).isEmpty();
    assertThat(frames.get()).isLessThan(prefetch == 500 ? COUNT / 2 : COUNT);
  }
}
