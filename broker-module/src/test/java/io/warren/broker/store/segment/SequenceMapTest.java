package io.warren.broker.store.segment;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SequenceMapTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 1000})
  void behavesLikeASortedMapAsItGrowsAndShrinks(int widestGap) {
    Random random = new Random(widestGap);
    SequenceMap<Long> map = new SequenceMap<>();
    TreeSet<Long> model = new TreeSet<>();
    long last = 0;
    for (int step = 0; step < 100_000; step++) {
      boolean growing = step / 10_000 % 2 == 0;
      long key = random.nextLong(model.isEmpty() ? last : model.first() - 1, last + 2);
      if (random.nextInt(10) < (growing ? 8 : 1)) {
        last += 1 + random.nextInt(widestGap);
        map.append(last, last);
        model.add(last);
      } else {
        Long present = model.ceiling(random.nextBoolean() ? key : 0);
        long victim = present == null || random.nextInt(20) == 0 ? key : present;
        map.delete(victim);
        model.remove(victim);
      }
      assertEquals(model.size(), map.size());
      assertEquals(model.ceiling(key), map.ceiling(key));
      assertEquals(model.contains(key) ? key : null, map.get(key));
      if (step % 1_000 == 0) {
        assertIterableEquals(model, map);
      }
    }
  }
}
