package io.warren.broker.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.warren.broker.message.FieldTable;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.Delivery;
import io.warren.broker.session.Pressure;
import io.warren.broker.session.Session;
import io.warren.broker.session.Subscription;
import io.warren.broker.session.Transaction;
import io.warren.broker.store.simulation.QuietLog;
import io.warren.broker.store.simulation.Sessions;
import io.warren.broker.store.simulation.SimulatedDisk;
import io.warren.broker.store.simulation.SimulatedDisk.Fate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(QuietLog.class)
class DiskSpaceTest {
  private static final long MIB = 1 << 20;
  private static final long BUDGET = 8 * MIB;
  private static final long A_MINUTE = 60_000;
  private static final BranchId BRANCH = new BranchId(1, "aa", "bb");

  private SimulatedDisk disk = new SimulatedDisk(new Random(1));

  @Test
  void publishersAreBlockedBelowTheLimitAndGoOnAboveIt() throws IOException {
    Rig rig = new Rig(disk, BUDGET, 20 * MIB);
    rig.declare("q");
    disk.leaveFree(19 * MIB);
    rig.loop.runFor(1_000);
    rig.publish("q", 0, 1, 100);
    assertThat(rig.engine.pressure()).isEqualTo(Pressure.LOW_DISK);

    disk.leaveFree(21 * MIB);
    rig.loop.runFor(1_000);
    assertThat(rig.engine.pressure()).isEqualTo(Pressure.NONE);
  }

  @Test
  void consumersFreeADiskThatAnotherProgramHasFilled() throws IOException {
    Rig rig = backlogOnAFullDisk();
    int published = publishUntilBlocked(rig, 30_000);

    rig.engine.branches().commit(BRANCH);
    assertThat(rig.becomesDurable(100)).isTrue();
    List<Integer> received = new ArrayList<>();
    while (received.addAll(rig.take("busy", 20))) {
      assertThat(rig.becomesDurable(20)).isTrue();
    }
    assertThat(received).isEqualTo(numbers(published));

    rig.loop.runFor(A_MINUTE);
    assertThat(rig.engine.pressure()).isEqualTo(Pressure.NONE);
    assertThat(rig.takeAll("dormant")).isEqualTo(numbers(1_100));
  }

  @Test
  void restartsAgainAndAgainWhileAnotherProgramTakesEveryFreeByte() throws IOException {
    Rig rig = backlogOnAFullDisk();
    for (int round = 0; round < 9; round++) {
      switch (round % 3) {
        case 0 -> {
          disk.leaveFree(0);
          disk = disk.afterKill();
        }
        case 1 -> {
          disk.leaveFree(0);
          disk = disk.afterPowerLoss();
        }
        default -> {
          rig.close();
          disk.leaveFree(0);
        }
      }
      rig = new Rig(disk, BUDGET, 0);
      disk.leaveFree(0);
      assertThat(rig.take("busy", 1)).containsExactly(round);
      assertThat(rig.becomesDurable(100)).isTrue();
    }
    assertThat(rig.engine.branches().find(BRANCH)).isNotNull();
    assertThat(rig.takeAll("busy")).hasSize(30_000 - 9);
  }

  @Test
  void withNoLimitItsOwnMessagesNeverWedgeTheDisk() throws IOException {
    disk.leaveFree(40 * MIB);
    Rig rig = new Rig(disk, BUDGET, 0);
    rig.declare("busy");
    for (int round = 0; round < 3; round++) {
      int published = publishUntilBlocked(rig, 0);
      assertThat(published).isGreaterThan(10_000);
      assertThat(rig.takeAll("busy")).isEqualTo(numbers(published));
      rig.loop.runFor(A_MINUTE);
      assertThat(rig.engine.pressure()).isEqualTo(Pressure.NONE);
    }
  }

  @Test
  void diskThatTakesNothingConfirmsNothingAndCostsBoundedMemory() throws IOException {
    Rig rig = new Rig(disk, MIB, 0);
    rig.declare("q");
    rig.publish("q", 0, 100_000, 4);
    disk.faults(step -> step == SimulatedDisk.Step.WRITE ? Fate.FAILED : Fate.DONE);
    List<Delivery> received = new ArrayList<>();
    Session consumer = Sessions.open(rig.engine, received::add);
    consumer.consume(new Subscription("q", "", true, false, FieldTable.EMPTY));

    assertThat(rig.becomesDurable(0) && rig.becomesDurable(A_MINUTE)).isFalse();
    assertThat(rig.engine.pressure()).isEqualTo(Pressure.LOW_DISK);
    assertThat(received.size()).isBetween(10_000, 50_000);

    disk.faults(step -> Fate.DONE);
    assertThat(rig.becomesDurable(A_MINUTE)).isTrue();
    assertThat(received.size()).isEqualTo(100_000);
    assertThat(rig.engine.pressure()).isEqualTo(Pressure.NONE);
  }

  @Test
  void spaceComesBackDespiteAnOldUnacknowledgedMessageAndADormantQueue() throws IOException {
    Rig rig = new Rig(disk, BUDGET, 0);
    rig.declare("busy", "dormant");
    for (int i = 0; i < 100; i++) {
      rig.publish("dormant", 10 * i, 10 * i + 10, 1_000);
      rig.publish("busy", 100 * i, 100 * i + 100, 10_000);
    }
    assertThat(disk.usedBytes()).isGreaterThan(95 * MIB);

    assertThat(rig.session.get("busy", false)).isNotNull();
    assertThat(rig.takeAll("busy")).hasSize(9_999);
    rig.loop.runFor(A_MINUTE);

    // One segment for the old message, the dormant megabyte, and the reserve.
    assertThat(disk.usedBytes()).isLessThan(13 * MIB);
    Rig restarted = new Rig(disk.afterPowerLoss(), BUDGET, 0);
    assertThat(restarted.takeAll("busy")).containsExactly(0);
    assertThat(restarted.takeAll("dormant")).isEqualTo(numbers(1_000));
  }

  @Test
  void idleBrokerSetsNoTimersAndStaysSmall() throws IOException {
    Rig rig = new Rig(disk, 400 * MIB, 128 * MIB);
    rig.declare("q");
    rig.loop.runFor(A_MINUTE);
    assertThat(rig.loop.timersSet()).isZero();
    assertThat(disk.usedBytes()).isLessThan(5 * MIB);

    rig.publish("q", 0, 8_000, 10_000);
    assertThat(rig.takeAll("q")).hasSize(8_000);
    rig.loop.runFor(A_MINUTE);
    assertThat(rig.loop.timersSet()).isZero();
    assertThat(disk.usedBytes()).isLessThan(9 * MIB);
    assertThat(disk.openFiles()).isEqualTo(2);
  }

  /** Some of it is only in memory and the log, so a checkpoint has much to write. */
  private Rig backlogOnAFullDisk() throws IOException {
    Rig rig = new Rig(disk, BUDGET, 0);
    rig.declare("busy", "dormant");
    rig.publish("busy", 0, 30_000, 1_000);
    rig.publish("dormant", 0, 1_000, 1_000);
    Transaction transaction = rig.engine.begin();
    for (int number = 1_000; number < 1_100; number++) {
      rig.session.publish(Rig.message("dormant", number, 10_000), transaction);
    }
    transaction.prepare(BRANCH, "");
    assertThat(rig.becomesDurable(0)).isTrue();
    disk.leaveFree(0);
    return rig;
  }

  /** Everything that got in before the block is confirmed. */
  private static int publishUntilBlocked(Rig rig, int from) {
    int next = from;
    for (; rig.engine.pressure() != Pressure.LOW_DISK; next += 100) {
      assertThat(next).isLessThan(100_000);
      rig.publish("busy", next, next + 100, 1_000);
    }
    return next;
  }

  private static List<Integer> numbers(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
