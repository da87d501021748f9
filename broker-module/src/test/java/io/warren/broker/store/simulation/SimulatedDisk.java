package io.warren.broker.store.simulation;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A directory in memory that promises no more than POSIX does. After a power loss each unsynced
 * page and each unsynced change to the directory has happened or not, independently of the others.
 */
public final class SimulatedDisk implements Disk {
  /** The kinds of call that change the disk. */
  public enum Step {
    WRITE,
    SYNC_FILE,
    CHANGE_DIRECTORY,
    SYNC_DIRECTORY
  }

  /** What becomes of a step. */
  public enum Fate {
    DONE,
    FAILED,
    /** A sync that reports success and does nothing, as if it were not in the code. */
    SKIPPED
  }

  /** Asked before every step. */
  public interface Faults {
    Fate before(Step step);
  }

  private static final long ROOMY = 1L << 40;

  /** Creates (no old name), deletes (no new name) or renames. */
  private record Change(String from, String to, Inode inode) {
    void applyTo(Map<String, Inode> directory) {
      if (from != null) {
        directory.remove(from, inode);
      }
      if (to != null) {
        directory.put(to, inode);
      }
    }
  }

  private final Random random;
  private final Map<String, Inode> visible = new TreeMap<>();
  private final Map<String, Inode> durable = new TreeMap<>();
  private final List<Change> unsynced = new ArrayList<>();
  private final List<Inode> open = new ArrayList<>();
  private Faults faults = step -> Fate.DONE;
  private long capacity = ROOMY;

  public SimulatedDisk(Random random) {
    this.random = random;
  }

  public void faults(Faults replacement) {
    faults = replacement;
  }

  /** Another program takes all the free space but this much. */
  public void leaveFree(long bytes) {
    capacity = usedBytes() + bytes;
  }

  public void makeRoom() {
    capacity = ROOMY;
  }

  /** A deleted file takes up space for as long as it is open. */
  public long usedBytes() {
    return Stream.concat(visible.values().stream(), open.stream())
        .distinct()
        .mapToLong(Inode::space)
        .sum();
  }

  boolean hasUnsyncedRename() {
    return unsynced.stream().anyMatch(each -> each.from != null && each.to != null);
  }

  public int openFiles() {
    return open.size();
  }

  /** What the next process finds if this one is killed now: the cache is intact, and unsynced. */
  public SimulatedDisk afterKill() {
    SimulatedDisk after = successor();
    IdentityHashMap<Inode, Inode> copies = new IdentityHashMap<>();
    visible.forEach(
        (name, inode) -> after.visible.put(name, copies.computeIfAbsent(inode, Inode::copy)));
    durable.forEach(
        (name, inode) -> after.durable.put(name, copies.computeIfAbsent(inode, Inode::copy)));
    for (Change each : unsynced) {
      after.unsynced.add(
          new Change(each.from, each.to, copies.computeIfAbsent(each.inode, Inode::copy)));
    }
    return after;
  }

  /** What the next process finds if the power fails now. */
  public SimulatedDisk afterPowerLoss() {
    SimulatedDisk after = successor();
    after.visible.putAll(durable);
    unsynced.stream()
        .filter(each -> random.nextBoolean())
        .forEach(each -> each.applyTo(after.visible));
    after.visible.replaceAll((name, inode) -> inode.afterPowerLoss(random));
    after.durable.putAll(after.visible);
    return after;
  }

  private SimulatedDisk successor() {
    SimulatedDisk after = new SimulatedDisk(random);
    after.capacity = capacity;
    return after;
  }

  @Override
  public DiskFile create(String name) throws IOException {
    delete(name);
    change(new Change(null, name, new Inode()));
    return open(name);
  }

  @Override
  public DiskFile open(String name) throws IOException {
    return new Handle(name, existing(name));
  }

  @Override
  public List<String> list() {
    return List.copyOf(visible.keySet());
  }

  @Override
  public void rename(String from, String to) throws IOException {
    change(new Change(from, to, existing(from)));
  }

  @Override
  public void delete(String name) throws IOException {
    if (visible.containsKey(name)) {
      change(new Change(name, null, visible.get(name)));
    }
  }

  @Override
  public void sync() throws IOException {
    Fate fate = faults.before(Step.SYNC_DIRECTORY);
    if (fate == Fate.FAILED) {
      throw new SyncFailedException("cannot sync the directory: Input/output error");
    }
    if (fate == Fate.DONE) {
      unsynced.forEach(each -> each.applyTo(durable));
      unsynced.clear();
    }
  }

  @Override
  public long freeBytes() {
    return Math.max(0, capacity - usedBytes());
  }

  @Override
  public String pathOf(String name) {
    return "/simulated/" + name;
  }

  @Override
  public void close() {}

  private Inode existing(String name) throws IOException {
    Inode inode = visible.get(name);
    if (inode == null) {
      throw new NoSuchFileException(pathOf(name));
    }
    return inode;
  }

  private void change(Change change) throws IOException {
    if (faults.before(Step.CHANGE_DIRECTORY) == Fate.FAILED) {
      throw new IOException("cannot change the directory: Input/output error");
    }
    change.applyTo(visible);
    unsynced.add(change);
  }

  private final class Handle implements DiskFile {
    private final String name;
    private Inode inode;

    Handle(String name, Inode inode) {
      this.name = name;
      this.inode = inode;
      open.add(inode);
    }

    @Override
    public boolean read(long offset, ByteBuffer target) throws IOException {
      return inode().read(offset, target);
    }

    /** One that fails may have written any number of its pages. */
    @Override
    public void write(long offset, ByteBuffer source) throws IOException {
      boolean fails = faults.before(Step.WRITE) == Fate.FAILED;
      int left = fails ? random.nextInt(source.remaining() + 1) : 0;
      long free = capacity == ROOMY ? ROOMY : freeBytes();
      for (long at = offset; source.remaining() > left; at = inode.writePage(at, source)) {
        if (!inode().isAllocated(at)) {
          free -= Inode.PAGE;
          if (free < 0) {
            throw new IOException("cannot write " + path() + ": No space left on device");
          }
        }
      }
      if (fails) {
        throw new IOException("cannot write " + path() + ": Input/output error");
      }
    }

    @Override
    public long size() throws IOException {
      return inode().size();
    }

    @Override
    public void truncate(long size) throws IOException {
      inode().truncate(size);
    }

    @Override
    public void sync() throws IOException {
      Fate fate = faults.before(Step.SYNC_FILE);
      if (fate == Fate.FAILED) {
        inode().failSync(random);
        throw new SyncFailedException("cannot sync " + path() + ": Input/output error");
      }
      if (fate == Fate.DONE) {
        inode().sync();
      }
    }

    @Override
    public String path() {
      return pathOf(name);
    }

    @Override
    public void close() {
      open.remove(inode);
      inode = null;
    }

    private Inode inode() throws ClosedChannelException {
      if (inode == null) {
        throw new ClosedChannelException();
      }
      return inode;
    }
  }
}
