package io.warren.broker.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeenIdsTest {
  private record Seen(int id, boolean persistent) {}

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 17, 5_000})
  void remembersTheLatestIdsAndAfterARestartThePersistentOnes(int window) {
    Random random = new Random(window);
    SeenIds ids = new SeenIds(window);
    Deque<Seen> model = new ArrayDeque<>();
    int[] occurrences = new int[3 * window];
    for (int step = 1; step < 30_000; step++) {
      Seen seen = new Seen(random.nextInt(occurrences.length), random.nextInt(10) > 0);
      assertEquals(occurrences[seen.id] > 0, ids.contains("id" + seen.id));
      ids.add("id" + seen.id, seen.persistent);
      model.add(seen);
      occurrences[seen.id]++;
      if (model.size() > window) {
        occurrences[model.remove().id]--;
      }
      if (step % 7_001 == 0) {
        ids = restarted(ids, window);
        model.stream().filter(each -> !each.persistent).forEach(each -> occurrences[each.id]--);
        model.removeIf(each -> !each.persistent);
      }
    }
  }

  /** Live, transient ids pushed the first "a" out of the window. The log does not show them. */
  @Test
  void idAcceptedASecondTimeIsAsRecentAfterReplayAsItWasLive() {
    SeenIds replayed = new SeenIds(3);
    for (String id : "a b c a d".split(" ", -1)) {
      replayed.add(id, true);
    }
    assertThat(replayed.contains("a")).isTrue();
  }

  private static SeenIds restarted(SeenIds ids, int window) {
    RecordWriter out = new RecordWriter();
    ids.write(() -> out);
    SeenIds restored = new SeenIds(window);
    for (RecordReader in = new RecordReader(Arrays.copyOf(out.array(), out.size()));
        in.hasMore(); ) {
      restored.restore(in);
    }
    return restored;
  }
}
