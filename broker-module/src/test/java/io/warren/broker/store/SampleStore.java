package io.warren.broker.store;

import io.warren.broker.engine.VirtualHost;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.message.Property;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.Topology;
import io.warren.broker.session.Transaction;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.disk.LocalDisk;
import io.warren.broker.store.simulation.Sessions;
import io.warren.broker.store.simulation.SimulatedDisk;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;

/**
 * A killed broker's store with every type of record. {@link #main} writes one in today's format;
 * those of released formats are checked in and never written again.
 */
public final class SampleStore {
  static final BranchId IN_CHECKPOINT = new BranchId(-1, "01", "");
  static final BranchId IN_LOG = new BranchId(7, "02", "0f");
  static final BranchId HEURISTIC = new BranchId(7, "03", "0f");
  static final long AN_HOUR = 3_600_000;

  private SampleStore() {}

  public static void main(String[] arguments) throws IOException {
    Path directory = Files.createDirectories(Path.of(arguments[0]));
    SimulatedDisk sample = generate();
    for (String name : sample.list()) {
      Files.write(directory.resolve(name), contentOf(sample, name));
    }
  }

  public static Path directory(int format) {
    try {
      return Path.of(SampleStore.class.getResource("format-" + format).toURI());
    } catch (URISyntaxException e) {
      throw new AssertionError(e);
    }
  }

  static SimulatedDisk load(int format) throws IOException {
    SimulatedDisk copy = new SimulatedDisk(new Random(1));
    try (Disk checkedIn = LocalDisk.openReadOnly(directory(format))) {
      for (String name : checkedIn.list()) {
        try (DiskFile file = copy.create(name)) {
          file.write(0, ByteBuffer.wrap(contentOf(checkedIn, name)));
        }
      }
    }
    return copy;
  }

  static byte[] contentOf(Disk disk, String name) throws IOException {
    try (DiskFile file = disk.open(name)) {
      ByteBuffer content = ByteBuffer.allocate((int) file.size());
      file.read(0, content);
      return content.array();
    }
  }

  static SimulatedDisk generate() throws IOException {
    SimulatedDisk disk = new SimulatedDisk(new Random(1));
    try (Rig rig = new Rig(disk, 1 << 20, 0)) {
      fillCheckpoint(rig);
    }
    Rig rig = new Rig(disk, 1 << 20, 0);
    disk.leaveFree(200_000); // So that little of the log is allocated ahead.
    fillLog(rig);
    rig.becomesDurable(100);
    SimulatedDisk killed = disk.afterKill();
    killed.delete(Reserve.NAME);
    killed.makeRoom();
    return killed;
  }

  private static void fillCheckpoint(Rig rig) {
    Topology topology = rig.session.topology();
    rig.declare("backlog", "due", "purged", "deleted", "заказы");
    topology.declareQueue(Sessions.durableQueue("ranked", Map.of("x-max-priority", 2)));
    topology.declareQueue(Sessions.durableQueue("unique", Map.of("x-deduplication-window", 9)));
    topology.declareExchange(exchange("later", "x-delayed-message", "x-delayed-type", "fanout"));
    topology.declareExchange(exchange("deleted", "topic", "alternate-exchange", "later"));
    topology.bind(Sessions.binding("later", "due"));
    topology.bind(Sessions.binding("amq.fanout", "purged"));
    rig.engine.addVirtualHost("deleted");
    rig.engine.catalog().put("sample", "kept", FieldTable.of(Map.of("answer", 42)));
    rig.engine.catalog().put("sample", "deleted", FieldTable.EMPTY);

    rig.publish("backlog", 0, 200, 100);
    rig.publish("purged", 0, 3, 4);
    rig.session.publish(with(Rig.message("ranked", 1, 4), Property.PRIORITY, 1), null);
    rig.session.publish(with(Rig.message("unique", 1, 4), Property.MESSAGE_ID, "once"), null);
    rig.takeAll("unique");
    Message plain = Rig.message("", 1, 4);
    rig.session.publish(
        new Message("later", "", plain.properties().withHeader("x-delay", AN_HOUR), plain.body()),
        null);

    rig.take("backlog", 1);
    rig.session.retry(rig.session.get("backlog", false).delivery().tag(), 3, AN_HOUR);
    prepare(rig, IN_CHECKPOINT, 1);
  }

  private static void fillLog(Rig rig) {
    Topology topology = rig.session.topology();
    rig.engine.deleteVirtualHost("deleted");
    rig.engine.catalog().remove("sample", "deleted");
    topology.deleteExchange("deleted", false);
    topology.deleteQueue("deleted", false, false);
    topology.unbind(Sessions.binding("amq.fanout", "purged"));
    topology.purgeQueue("purged");
    VirtualHost host = rig.engine.virtualHosts().get("/");
    host.tools().pause(host.queue("purged"), true);
    rig.session.publish(with(Rig.message("ranked", 2, 4), Property.PRIORITY, 2), null);
    rig.session.publish(with(Rig.message("ranked", 3, 4), Property.EXPIRATION, "" + AN_HOUR), null);

    prepare(rig, IN_LOG, 2);
    prepare(rig, HEURISTIC, 3);
    rig.engine.branches().resolve(HEURISTIC, true);
    BranchId committed = new BranchId(7, "04", "0f");
    prepare(rig, committed, 4);
    rig.engine.branches().commit(committed);
  }

  /** A branch that consumes one message of the backlog, and publishes another. */
  private static void prepare(Rig rig, BranchId id, int number) {
    Transaction transaction = rig.engine.begin();
    rig.session.ack(rig.session.get("backlog", false).delivery().tag(), false, transaction);
    rig.session.publish(Rig.message("заказы", number, 4), transaction);
    transaction.prepare(id, "owner");
  }

  private static ExchangeDefinition exchange(String name, String type, String key, String value) {
    return new ExchangeDefinition(
        name, type, true, false, false, FieldTable.of(Map.of(key, value)));
  }

  static <T> Message with(Message message, Property<T> property, T value) {
    return message.withProperties(message.properties().with(property, value));
  }
}
