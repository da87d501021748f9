package io.warren.broker.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.warren.broker.engine.StoreCheck;
import io.warren.broker.engine.VirtualHost;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Property;
import io.warren.broker.session.Branch;
import io.warren.broker.session.Branch.State;
import io.warren.broker.session.Delivery;
import io.warren.broker.store.checkpoint.CheckpointReader;
import io.warren.broker.store.simulation.QuietLog;
import io.warren.broker.store.simulation.SimulatedDisk;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(QuietLog.class)
class SampleStoreTest {
  /** If this fails, users' stores would too. Mend the reader, not the sample. */
  @Test
  void opensTheSampleOfEveryFormat() throws IOException {
    for (int format = 1; format <= CheckpointReader.VERSION; format++) {
      assertHoldsTheSample(SampleStore.load(format));
    }
  }

  @Test
  void opensASampleWrittenToday() throws IOException {
    assertHoldsTheSample(SampleStore.generate());
  }

  @Test
  void salvageOfASoundStoreKeepsEverything() throws IOException {
    SimulatedDisk target = new SimulatedDisk(new Random(1));
    try (StoreCheck check = new StoreCheck(SampleStore.load(1), new SimulatedDisk(new Random(1)))) {
      assertThat(check.findings()).isEmpty();
      check.salvageTo(target);
    }
    assertHoldsTheSample(target);
  }

  private static void assertHoldsTheSample(SimulatedDisk disk) throws IOException {
    assertThat(disk.list()).anyMatch(name -> name.startsWith("segment-"));
    Rig rig = new Rig(disk, 1 << 20, 0);
    assertThat(rig.engine.virtualHosts()).containsOnlyKeys("/");
    assertThat(rig.engine.catalog().section("sample"))
        .isEqualTo(Map.of("kept", FieldTable.of(Map.of("answer", 42))));
    VirtualHost host = rig.engine.virtualHosts().get("/");
    assertThat(host.queues())
        .extracting(Queue::name)
        .containsExactlyInAnyOrder("backlog", "due", "purged", "заказы", "ranked", "unique");
    assertThat(host.exchange("deleted")).isNull();
    Queue purged = host.queue("purged");
    assertThat(purged.isPaused()).isTrue();
    assertThat(purged.depth().ready()).isZero();
    assertThat(purged.inboundBindings()).isEmpty();
    assertThat(rig.engine.branches().list())
        .extracting(Branch::id, Branch::state, Branch::owner)
        .containsExactly(
            tuple(SampleStore.IN_CHECKPOINT, State.PREPARED, "owner"),
            tuple(SampleStore.IN_LOG, State.PREPARED, "owner"),
            tuple(SampleStore.HEURISTIC, State.HEURISTIC_COMMIT, "owner"));

    rig.session.publish(
        SampleStore.with(Rig.message("unique", 2, 4), Property.MESSAGE_ID, "once"), null);
    assertThat(rig.takeAll("unique")).isEmpty();
    assertThat(rig.takeAll("backlog")).isEqualTo(IntStream.range(6, 200).boxed().toList());
    rig.engine.branches().commit(SampleStore.IN_CHECKPOINT);
    rig.engine.branches().rollback(SampleStore.IN_LOG);
    rig.loop.runFor(SampleStore.AN_HOUR - 1_000);
    assertThat(rig.takeAll("заказы")).containsExactly(3, 4, 1);
    assertThat(rig.takeAll("backlog")).containsExactly(3);
    assertThat(rig.takeAll("due")).isEmpty();
    assertThat(host.queue("ranked").depth().ready()).isEqualTo(3);

    rig.loop.runFor(2_000);
    assertThat(rig.takeAll("due")).containsExactly(1);
    assertThat(rig.takeAll("ranked")).containsExactly(2, 1);
    Delivery retried = rig.session.get("backlog", true).delivery();
    assertThat(Rig.numberOf(retried.message())).isEqualTo(1);
    assertThat(retried.failures()).isEqualTo(3);
  }
}
