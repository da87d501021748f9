package io.warren.broker.store.deadline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.warren.broker.loop.Alarm;
import io.warren.broker.store.disk.OpenFiles;
import io.warren.broker.store.format.FrameWriter;
import io.warren.broker.store.simulation.SimulatedDisk;
import java.util.BitSet;
import java.util.PriorityQueue;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadlineIndexTest {
  private final Random random = new Random(1);
  private final SimulatedDisk disk = new SimulatedDisk(random);
  private final BitSet gone = new BitSet();
  private final PriorityQueue<Deadline> model = new PriorityQueue<>();
  private final DeadlineIndex index =
      new DeadlineIndex(new OpenFiles(disk), new FrameWriter(), this::isCurrent);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void givesEveryCurrentDeadlineInOrder(boolean diskFills) {
    for (int sequence = 0; sequence < 200_000; sequence++) {
      add(sequence);
      if (random.nextInt(4) == 0) {
        gone.set(random.nextInt(sequence + 1));
      }
      if (random.nextInt(8) == 0) {
        removeNext();
      }
      if (sequence == 120_000) {
        assertThat(disk.list()).hasSizeGreaterThan(1);
        gone.set(0, 60_000);
        disk.leaveFree(diskFills ? 20_000 : 1 << 30);
      }
    }
    while (!model.isEmpty()) {
      removeNext();
    }
    assertEquals(null, nextCurrent());
    assertThat(disk.list()).isEmpty();
  }

  @Test
  void deadlinesOfConsumedMessagesDoNotPileUp() {
    for (int sequence = 0; sequence < 600_000; sequence++) {
      index.add(new Deadline(random.nextInt(1_000_000), 1, sequence));
      gone.set(Math.max(0, sequence - 40_000));
    }
    assertThat(disk.list()).hasSizeBetween(1, 5);
  }

  private void add(int sequence) {
    Deadline deadline = new Deadline(random.nextInt(50_000), random.nextInt(3), sequence);
    index.add(deadline);
    model.add(deadline);
  }

  private void removeNext() {
    Deadline expected = model.poll();
    while (expected != null && !isCurrent(expected)) {
      expected = model.poll();
    }
    assertEquals(expected, nextCurrent());
  }

  private Deadline nextCurrent() {
    for (long time = index.nextTime(); time != Alarm.NEVER; time = index.nextTime()) {
      Deadline next = index.removeNext();
      assertEquals(time, next.time());
      if (isCurrent(next)) {
        return next;
      }
    }
    return null;
  }

  private boolean isCurrent(Deadline deadline) {
    return !gone.get((int) deadline.sequence());
  }
}
