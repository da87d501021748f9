package io.warren.broker.store.disk;

import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** The files used most recently, so that no queue keeps one open. It belongs to one thread. */
public final class OpenFiles implements Closeable {
  private static final int LIMIT = 64;

  private final Disk disk;
  private final Map<String, DiskFile> open = new LinkedHashMap<>(2 * LIMIT, 0.75f, true);

  public OpenFiles(Disk disk) {
    this.disk = disk;
  }

  /** The file, which stays open until the next call. */
  public DiskFile get(String name) throws IOException {
    DiskFile file = open.get(name);
    return file != null ? file : keep(name, disk.open(name));
  }

  public DiskFile create(String name) throws IOException {
    close(name);
    return keep(name, disk.create(name));
  }

  public void delete(String name) throws IOException {
    close(name);
    disk.delete(name);
  }

  public void close(String name) throws IOException {
    DiskFile file = open.remove(name);
    if (file != null) {
      file.close();
    }
  }

  @Override
  public void close() throws IOException {
    while (!open.isEmpty()) {
      closeEldest();
    }
  }

  private DiskFile keep(String name, DiskFile file) throws IOException {
    open.put(name, file);
    if (open.size() > LIMIT) {
      closeEldest();
    }
    return file;
  }

  private void closeEldest() throws IOException {
    close(open.keySet().iterator().next());
  }
}
