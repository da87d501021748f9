package io.warren.bench;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A disk whose every sync takes longer, like one with no write cache. */
record SlowDisk(Disk disk, int delayMillis) implements Disk {
  private void delay() {
    long end = System.nanoTime() + delayMillis * 1_000_000L;
    while (System.nanoTime() < end) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }

  @Override
  public void sync() throws IOException {
    delay();
    disk.sync();
  }

  @Override
  public DiskFile create(String name) throws IOException {
    return new SlowFile(this, disk.create(name));
  }

  @Override
  public DiskFile open(String name) throws IOException {
    return new SlowFile(this, disk.open(name));
  }

  @Override
  public List<String> list() throws IOException {
    return disk.list();
  }

  @Override
  public void rename(String from, String to) throws IOException {
    disk.rename(from, to);
  }

  @Override
  public void delete(String name) throws IOException {
    disk.delete(name);
  }

  @Override
  public long freeBytes() throws IOException {
    return disk.freeBytes();
  }

  @Override
  public String pathOf(String name) {
    return disk.pathOf(name);
  }

  @Override
  public void close() throws IOException {
    disk.close();
  }

  private record SlowFile(SlowDisk owner, DiskFile file) implements DiskFile {
    @Override
    public void sync() throws IOException {
      owner.delay();
      file.sync();
    }

    @Override
    public boolean read(long offset, ByteBuffer target) throws IOException {
      return file.read(offset, target);
    }

    @Override
    public void write(long offset, ByteBuffer source) throws IOException {
      file.write(offset, source);
    }

    @Override
    public long size() throws IOException {
      return file.size();
    }

    @Override
    public String path() {
      return file.path();
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
