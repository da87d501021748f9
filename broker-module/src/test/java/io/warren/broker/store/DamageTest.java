package io.warren.broker.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.broker.engine.StoreCheck;
import io.warren.broker.error.BrokerException;
import io.warren.broker.session.Fetched;
import io.warren.broker.session.Transaction;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.format.DamageException;
import io.warren.broker.store.format.Frame;
import io.warren.broker.store.simulation.QuietLog;
import io.warren.broker.store.simulation.SimulatedDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A store after a kill. Messages 0 to 99 are in a segment, 100 to 109 in the checkpoint, and 110 to
 * 115 in the log, each put in two queues by a transaction with a batch to itself.
 */
@ExtendWith(QuietLog.class)
class DamageTest {
  private static final long BUDGET = 1 << 20;
  private static final String LOG = "log-0000000000000003";
  private static final String SEGMENT = "segment-0000000000000001";
  private static final Map<String, List<Integer>> EVERYTHING =
      Map.of("long", range(0, 100), "short", range(100, 116), "twin", range(110, 116));

  private final Random random = new Random(1);
  private SimulatedDisk pristine;
  private SimulatedDisk disk;

  @BeforeEach
  void fillAndKill() throws IOException {
    pristine = new SimulatedDisk(random);
    try (Rig rig = new Rig(pristine, BUDGET, 0)) {
      rig.declare("long", "short", "twin");
      rig.publish("long", 0, 100, 1_000);
      rig.publish("short", 100, 110, 1_000);
    }
    Rig rig = new Rig(pristine, BUDGET, 0);
    for (int number = 110; number < 116; number++) {
      commitToBoth(rig, number, 3_000);
    }
    rig.loop.runFor(100);
    disk = pristine.afterKill();
    assertThat(disk.list()).containsExactly("checkpoint", LOG, "log-mark", "reserve", SEGMENT);
  }

  /** Pages 1 and 2 of the log are its first transaction, and page 13 its final, empty batch. */
  @ParameterizedTest
  @CsvSource({
    "checkpoint, flip, 3, 0",
    "checkpoint, flip, 4130, 4096",
    "checkpoint, flip, 13000, 8192",
    "checkpoint, zero, 8192, 8192",
    "checkpoint, truncate, 20480, 20480",
    "checkpoint, truncate, 0, 0",
    "checkpoint, delete, 0, 0",
    "log, flip, 9, 0",
    "log, flip, 13000, 12288",
    "log, flip, 50000, 45056",
    "log, zero, 4096, 4096",
    "log, truncate, 0, 0",
    "log, truncate, 4096, 4096",
    "log, truncate, 30000, 28672",
    "log, truncate, 45056, 45056",
    "log, delete, 0, 0",
    "segment, flip, 20, 0",
    "segment, flip, 40000, 32768",
    "segment, zero, 65536, 65536",
    "segment, truncate, 70000, 98304",
    "segment, delete, 0, 0"
  })
  void errorNamesFileAndOffset(String kind, String harm, long at, long reported)
      throws IOException {
    String file = Map.of("log", LOG, "segment", SEGMENT).getOrDefault(kind, kind);
    harm(file, harm, at);
    assertThat(findings().get(0)).startsWith(disk.pathOf(file) + " at offset ");
    assertThatThrownBy(() -> readAll(disk))
        .isInstanceOf(DamageException.class)
        .hasMessageContaining(disk.pathOf(file) + " at offset " + reported + ":");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flip", "zero"})
  void harmToAnyPageIsReportedOrCostsNothing(String harm) throws IOException {
    int reported = 0;
    for (String file : List.of("checkpoint", LOG, SEGMENT)) {
      for (long page = 0; page < Math.min(sizeOf(file), 110_000); page += Frame.PAGE) {
        disk = pristine.afterKill();
        harm(file, harm, page + (harm.equals("flip") ? random.nextInt(64) : 0));
        List<String> findings = findings();
        Map<String, List<Integer>> salvaged = salvage();
        try {
          assertThat(readAll(disk)).isEqualTo(EVERYTHING);
          assertThat(findings).isEmpty();
          assertThat(salvaged).isEqualTo(EVERYTHING);
        } catch (DamageException e) {
          assertThat(e).hasMessageContaining(file);
          assertThat(findings).isNotEmpty();
          reported++;
        }
      }
    }
    assertThat(reported).isGreaterThan(40);
  }

  @ParameterizedTest
  @CsvSource({"flip, 50000", "zero, 45056", "truncate, 47000"})
  void tornLastBatchRecoversByItself(String harm, long at) throws IOException {
    harm(LOG, "zero", 13 * Frame.PAGE); // Nothing came after it, and nothing vouches for it.
    disk.delete("log-mark");
    harm(LOG, harm, at);
    assertThat(findings()).isEmpty();
    assertThat(readAll(disk))
        .containsEntry("short", range(100, 115))
        .containsEntry("twin", range(110, 115));
  }

  @ParameterizedTest
  @ValueSource(strings = {"flip", "truncate", "delete"})
  void disposableFilesDoNotMatter(String harm) throws IOException {
    for (String file :
        List.of(
            "reserve", "log-mark", "log-spare", "checkpoint-draft", "deadlines-0000000000000000")) {
      try (DiskFile created = disk.create(file)) {
        created.write(0, ByteBuffer.allocate(10_000));
      }
      harm(file, harm, 100);
    }
    assertThat(findings()).isEmpty();
    assertThat(readAll(disk)).isEqualTo(EVERYTHING);
  }

  @Test
  void busyLogThatLosesItsEndIsNotTakenForATornOne() throws IOException {
    Rig rig = new Rig(disk, BUDGET, 0);
    for (int number = 0; number < 200; number++) {
      commitToBoth(rig, number, 10);
    }
    disk = disk.afterKill();
    harm("log-0000000000000004", "truncate", 130 * Frame.PAGE);
    assertThat(findings()).singleElement().asString().contains("Batches lost: 62.");
    assertThatThrownBy(() -> readAll(disk)).hasMessageContaining("at offset " + 130 * Frame.PAGE);
  }

  @Test
  void newerFormatIsRefusedUntouched() throws IOException {
    try (DiskFile file = disk.open("checkpoint")) {
      file.write(
          0, ByteBuffer.wrap("Warren store, format 2\n".getBytes(StandardCharsets.US_ASCII)));
    }
    disk.faults(
        step -> {
          throw new AssertionError("the disk was touched: " + step);
        });
    assertThatThrownBy(() -> readAll(disk)).hasMessageContaining("format 2, from a newer Warren");
    assertThatThrownBy(this::findings).hasMessageContaining("format 2, from a newer Warren");
  }

  @Test
  void salvageOfASegmentLosesOneBlockAndSaysSo() throws IOException {
    harm(SEGMENT, "flip", 40_000);
    assertThat(findings())
        .containsExactly(
            "/simulated/"
                + SEGMENT
                + " at offset 32768: a frame is missing or altered"
                + " (queue 'long' in vhost '/'). Messages lost: at most 31.");
    List<Integer> expected = new ArrayList<>(range(0, 31));
    expected.addAll(range(62, 100));
    assertThat(salvage()).containsEntry("long", expected).containsEntry("short", range(100, 116));
  }

  @Test
  void salvageOfTheLogLosesWholeTransactionsAndKeepsLaterOnes() throws IOException {
    harm(LOG, "flip", 17_000);
    assertThat(findings()).singleElement().asString().contains("12288", "Batches lost: 1.");
    Map<String, List<Integer>> salvaged = salvage();
    assertThat(salvaged.get("twin")).containsExactly(110, 112, 113, 114, 115);
    assertThat(salvaged.get("short")).endsWith(109, 110, 112, 113, 114, 115);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void salvageNeverAppliesPartOfABatchOfSeveralFrames(int frame) throws IOException {
    Rig rig = new Rig(disk, BUDGET, 0);
    commitToBoth(rig, 200, 5 << 19);
    commitToBoth(rig, 201, 100);
    disk = disk.afterKill();
    harm("log-0000000000000004", "flip", Frame.PAGE + frame * (2L << 20));
    assertThat(findings()).singleElement().asString().contains("Batches lost: 1.");
    assertThat(salvage().get("twin")).endsWith(115, 201);
  }

  @Test
  void salvageDoesWithoutTheCheckpointsHeader() throws IOException {
    harm("checkpoint", "zero", Frame.PAGE);
    assertThat(salvage()).isEqualTo(EVERYTHING);
  }

  @ParameterizedTest
  @CsvSource({"delete, 0", "flip, 9000"})
  void salvageWithoutTheCheckpointKeepsSegmentsAndLogInStandIns(String harm, long at)
      throws IOException {
    harm("checkpoint", harm, at);
    assertThat(salvage())
        .isEqualTo(
            Map.of(
                "warren.salvaged", range(0, 100),
                "warren.salvaged.2", range(110, 116),
                "warren.salvaged.3", range(110, 116)));
  }

  @Test
  void salvageCopesWithAQueueDeclaredAgainAfterItsDeletionWasLost() throws IOException {
    Rig rig = new Rig(disk, BUDGET, 0);
    rig.session.topology().deleteQueue("twin", false, false);
    assertThat(rig.becomesDurable(0)).isTrue();
    rig.declare("twin");
    rig.publish("twin", 200, 201, 100);
    disk = disk.afterKill();
    harm("log-0000000000000004", "zero", Frame.PAGE);
    assertThat(salvage()).containsEntry("twin", List.of(200));
  }

  private static void commitToBoth(Rig rig, int number, int size) {
    Transaction transaction = rig.engine.begin();
    rig.session.publish(Rig.message("short", number, size), transaction);
    rig.session.publish(Rig.message("twin", number, size), transaction);
    transaction.commit();
    assertThat(rig.becomesDurable(0)).isTrue();
  }

  private long sizeOf(String name) throws IOException {
    try (DiskFile file = pristine.open(name)) {
      return file.size();
    }
  }

  private void harm(String name, String harm, long at) throws IOException {
    try (DiskFile file = disk.open(name)) {
      switch (harm) {
        case "flip" -> {
          ByteBuffer one = ByteBuffer.allocate(1);
          assertThat(file.read(at, one)).isTrue();
          file.write(at, ByteBuffer.wrap(new byte[] {(byte) (one.get(0) ^ 0x40)}));
        }
        case "zero" -> file.write(at, ByteBuffer.allocate(Frame.PAGE));
        case "truncate" -> file.truncate(at);
        default -> disk.delete(name);
      }
    }
  }

  private List<String> findings() throws IOException {
    try (StoreCheck check = new StoreCheck(disk, new SimulatedDisk(random))) {
      return check.findings();
    }
  }

  /** The result must itself be sound, and durable. */
  private Map<String, List<Integer>> salvage() throws IOException {
    SimulatedDisk target = new SimulatedDisk(random);
    try (StoreCheck check = new StoreCheck(disk, new SimulatedDisk(random))) {
      check.salvageTo(target);
    }
    try (StoreCheck again = new StoreCheck(target, new SimulatedDisk(random))) {
      assertThat(again.findings()).isEmpty();
    }
    return readAll(target.afterPowerLoss());
  }

  /** Throws what stopped the broker, whether at its start or at a delivery. */
  private static Map<String, List<Integer>> readAll(SimulatedDisk from) throws IOException {
    Map<String, List<Integer>> all = new TreeMap<>();
    Rig rig = new Rig(from, BUDGET, 0);
    try {
      for (var queue : rig.engine.virtualHosts().get("/").queues()) {
        List<Integer> numbers = all.computeIfAbsent(queue.name(), name -> new ArrayList<>());
        for (Fetched next; (next = rig.session.get(queue.name(), false)) != null; ) {
          byte[] body = next.delivery().message().body();
          numbers.add(Rig.numberOf(next.delivery().message()));
          assertThat(body)
              .isEqualTo(Rig.message("", numbers.get(numbers.size() - 1), body.length).body());
        }
      }
      return all;
    } catch (BrokerException e) {
      throw (IOException)
          rig.engine.stopped().handle((ok, cause) -> cause).toCompletableFuture().getNow(e);
    }
  }

  private static List<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }
}
