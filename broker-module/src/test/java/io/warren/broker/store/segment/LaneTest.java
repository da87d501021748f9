package io.warren.broker.store.segment;

import static io.warren.broker.loop.Alarm.NEVER;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.store.disk.OpenFiles;
import io.warren.broker.store.format.FrameWriter;
import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;
import io.warren.broker.store.simulation.SimulatedDisk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaneTest {
  private record Stored(long sequence, int size, boolean persistent) {}

  private final SimulatedDisk disk = new SimulatedDisk(new Random(0));
  private final FrameWriter frames = new FrameWriter();
  private final TreeMap<Long, Stored> fresh = new TreeMap<>();
  private final TreeMap<Long, Stored> stored = new TreeMap<>();
  private final List<Entry> taken = new ArrayList<>();
  private Random random;
  private SegmentFiles files;
  private MessageCache cache;
  private Lane lane;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void behavesLikeASortedListWhereverItsMessagesAre(int seed) throws IOException {
    random = new Random(seed);
    open(1);
    for (int step = 0; step < 12_000; step++) {
      int choice = random.nextInt(2_000);
      if (choice < 900) {
        append();
      } else if (choice < 1_300) {
        takeHead();
      } else if (choice < 1_450) {
        takeFromTheMiddle();
      } else if (choice < 1_994) {
        removeTaken();
      } else if (choice < 1_995) {
        lane.purge(lane.cursor());
        stored.keySet().removeAll(fresh.keySet());
        fresh.clear();
      } else if (choice < 1_997) {
        restart();
      } else {
        checkEverythingFresh();
      }
      assertEquals(fresh.size(), lane.freshCount());
    }
    lane.delete();
    assertEquals(0, cache.used());
    files.snapshot().deleteObsolete(disk);
    assertEquals(List.of(), disk.list());
  }

  /** A rare leap in the numbers ends a segment, as a long run of consumed messages does. */
  private void append() {
    long sequence = lane.nextSequence() + (random.nextInt(200) == 0 ? random.nextInt(400_000) : 0);
    int size = random.nextInt(random.nextInt(50) == 0 ? 70_000 : 300);
    Stored message = new Stored(sequence, size, random.nextInt(4) > 0);
    lane.append(
        sequence,
        new Message("", "key" + sequence, MessageProperties.NONE, new byte[size]),
        message.persistent,
        NEVER);
    fresh.put(sequence, message);
    stored.put(sequence, message);
  }

  private void takeHead() {
    Entry head = lane.peek();
    assertEquals(fresh.isEmpty() ? null : fresh.pollFirstEntry().getValue(), describe(head));
    if (head != null) {
      lane.takeHead(head);
      taken.add(head);
    }
  }

  private void takeFromTheMiddle() {
    long wanted = random.nextLong(lane.nextSequence() + 1);
    Long present = stored.ceilingKey(wanted);
    long sequence = present == null || random.nextInt(5) == 0 ? wanted : present;
    Entry entry = lane.takeFresh(sequence);
    assertEquals(fresh.remove(sequence), describe(entry));
    if (entry != null) {
      lane.pin(entry);
      taken.add(entry);
    }
  }

  private void removeTaken() {
    if (!taken.isEmpty()) {
      Entry entry = taken.remove(random.nextInt(taken.size()));
      assertEquals("key" + entry.sequence(), lane.read(entry).routingKey());
      lane.remove(entry);
      stored.remove(entry.sequence());
    }
  }

  private void checkEverythingFresh() {
    List<Stored> shown = new ArrayList<>();
    lane.browse(0, entry -> shown.add(describe(entry)));
    assertEquals(List.copyOf(fresh.values()), shown);
    assertEquals(shown.stream().mapToLong(Stored::size).sum(), lane.freshBytes());
  }

  private void restart() throws IOException {
    RecordWriter checkpoint = new RecordWriter();
    lane.checkpoint(checkpoint, files.snapshot());
    open(files.nextId());
    lane.restore(new RecordReader(Arrays.copyOf(checkpoint.array(), checkpoint.size())));
    files.deleteUnclaimed();
    taken.clear();
    stored.values().removeIf(each -> !each.persistent);
    fresh.clear();
    fresh.putAll(stored);
    checkEverythingFresh();
  }

  private void open(long nextSegment) throws IOException {
    files = new SegmentFiles(disk, new OpenFiles(disk), frames, nextSegment);
    cache = new MessageCache(1_000L << random.nextInt(10), failure -> fail(failure));
    lane = new Lane(1, files, cache);
  }

  private static Stored describe(Entry entry) {
    return entry == null
        ? null
        : new Stored(entry.sequence(), entry.bodySize(), entry.persistent());
  }
}
