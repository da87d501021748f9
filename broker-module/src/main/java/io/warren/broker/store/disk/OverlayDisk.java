package io.warren.broker.store.disk;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Lets a store recover without touching its directory: new files go to another, and renaming or
 * deleting an original only changes this view. Recovery never writes to a file that it found.
 */
public final class OverlayDisk implements Disk {
  private final Disk original;
  private final Disk scratch;

  /** The originals that are still visible, by the names that they now have. */
  private final Map<String, String> originals = new TreeMap<>();

  /** Closing it closes neither of the two. */
  public OverlayDisk(Disk original, Disk scratch) throws IOException {
    this.original = original;
    this.scratch = scratch;
    original.list().forEach(name -> originals.put(name, name));
  }

  @Override
  public synchronized DiskFile create(String name) throws IOException {
    originals.remove(name);
    return scratch.create(name);
  }

  @Override
  public synchronized DiskFile open(String name) throws IOException {
    String was = originals.get(name);
    return was != null ? original.open(was) : scratch.open(name);
  }

  @Override
  public synchronized List<String> list() throws IOException {
    return Stream.concat(originals.keySet().stream(), scratch.list().stream()).toList();
  }

  @Override
  public synchronized void rename(String from, String to) throws IOException {
    String was = originals.remove(from);
    if (was != null) {
      scratch.delete(to);
      originals.put(to, was);
    } else {
      scratch.rename(from, to);
      originals.remove(to);
    }
  }

  @Override
  public synchronized void delete(String name) throws IOException {
    originals.remove(name);
    scratch.delete(name);
  }

  @Override
  public void sync() throws IOException {
    scratch.sync();
  }

  @Override
  public long freeBytes() throws IOException {
    return scratch.freeBytes();
  }

  @Override
  public String pathOf(String name) {
    return original.pathOf(name);
  }

  @Override
  public void close() {}
}
