package io.warren.broker.store.disk;

import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;

/** A file of the operating system. */
final class LocalFile implements DiskFile {
  /** The JDK keeps, for each thread, direct memory as large as its largest read into the heap. */
  private static final int LARGEST_READ = 256 * 1024;

  private final Path path;
  private final FileChannel channel;

  LocalFile(Path path, OpenOption... options) throws IOException {
    this.path = path;
    this.channel = FileChannel.open(path, options);
  }

  @Override
  public boolean read(long offset, ByteBuffer target) throws IOException {
    int end = target.limit();
    for (long next = offset; target.position() < end; ) {
      int count;
      try {
        count = channel.read(target.limit(Math.min(end, target.position() + LARGEST_READ)), next);
      } catch (IOException e) {
        throw new IOException(
            "cannot read %s at offset %d: %s".formatted(path, next, e.getMessage()), e);
      }
      if (count < 0) {
        return false;
      }
      next += count;
    }
    return true;
  }

  @Override
  public void write(long offset, ByteBuffer source) throws IOException {
    try {
      for (long next = offset; source.hasRemaining(); ) {
        next += channel.write(source, next);
      }
    } catch (IOException e) {
      throw new IOException("cannot write " + path + ": " + e.getMessage(), e);
    }
  }

  @Override
  public long size() throws IOException {
    return channel.size();
  }

  @Override
  public void truncate(long size) throws IOException {
    channel.truncate(size);
  }

  @Override
  public void sync() throws IOException {
    force(false);
  }

  void force(boolean metadata) throws SyncFailedException {
    try {
      channel.force(metadata);
    } catch (IOException e) {
      SyncFailedException failure =
          new SyncFailedException("cannot sync " + path + ": " + e.getMessage());
      failure.initCause(e);
      throw failure;
    }
  }

  @Override
  public String path() {
    return path.toString();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
