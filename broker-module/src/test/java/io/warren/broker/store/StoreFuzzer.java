package io.warren.broker.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.warren.broker.engine.StoreCheck;
import io.warren.broker.error.BrokerException;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.format.FoundFrame;
import io.warren.broker.store.format.Frame;
import io.warren.broker.store.format.FrameWriter;
import io.warren.broker.store.simulation.QuietLog;
import io.warren.broker.store.simulation.SimulatedDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Alters records of the sample store and mends their checksums, so that the readers behind the
 * checksums see nonsense. Run it with {@code JAZZER_FUZZ=1 mvn test -Dtest=StoreFuzzer}; {@link
 * NonsenseRecordsTest} replays what it found.
 */
@ExtendWith(QuietLog.class)
class StoreFuzzer {
  private record Target(String file, FoundFrame found) {}

  private static final FrameWriter FRAMES = new FrameWriter();
  private static final List<Target> TARGETS = new ArrayList<>();
  private static final SimulatedDisk SAMPLE = loadSample();

  /** Every four bytes choose a frame, a place in its payload, and a new value. */
  @FuzzTest(maxDuration = "60s")
  void records(byte[] changes) throws IOException {
    SimulatedDisk disk = SAMPLE.afterKill();
    for (ByteBuffer in = ByteBuffer.wrap(changes); in.remaining() >= 4; ) {
      change(disk, TARGETS.get((in.get() & 0xFF) % TARGETS.size()), in.getChar(), in.get());
    }
    try (StoreCheck check = new StoreCheck(disk, new SimulatedDisk(new Random(1)))) {
      check.salvageTo(new SimulatedDisk(new Random(1)));
    } catch (IOException refused) {
      assertThat(refused).hasMessageContaining("/simulated/");
    }
    try (Rig rig = new Rig(disk, 1 << 20, 0)) {
      rig.loop.runFor(10_000);
      for (String queue : List.of("backlog", "ranked", "due")) {
        for (int left = 300; left > 0 && rig.session.get(queue, true) != null; ) {
          left--;
        }
      }
    } catch (IOException refused) {
      assertThat(refused).hasMessageContaining("/simulated/");
    } catch (BrokerException stoppedOrRenamed) {
      // Nonsense with a good checksum may come to light only when it is used.
      assertThat(stoppedOrRenamed).hasMessageNotContaining("Error");
    }
  }

  private static void change(SimulatedDisk disk, Target target, int place, byte value)
      throws IOException {
    long offset = target.found.offset();
    try (DiskFile file = disk.open(target.file)) {
      Frame frame = Frame.at(file, offset);
      byte[] payload = frame.expectPayload(file, offset);
      payload[place % payload.length] = value;
      FRAMES.write(file, offset, frame.owner(), frame.number(), 0, ByteBuffer.wrap(payload));
    }
  }

  private static SimulatedDisk loadSample() {
    try {
      SimulatedDisk sample = SampleStore.load(1);
      for (String name : sample.list()) {
        try (DiskFile file = sample.open(name)) {
          FoundFrame found = FoundFrame.search(file, 0, frame -> frame.length() > 0);
          for (;
              found != null;
              found = FoundFrame.search(file, found.end(), it -> it.length() > 0)) {
            TARGETS.add(new Target(name, found));
          }
        }
      }
      return sample;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
