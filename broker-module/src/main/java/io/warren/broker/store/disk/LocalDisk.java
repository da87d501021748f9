package io.warren.broker.store.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** A directory of the operating system, locked against other brokers while it is open. */
public final class LocalDisk implements Disk {
  /** Windows has no such permissions, and cannot open a directory to sync it. */
  private static final boolean POSIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

  private enum Use {
    READ_ONLY,
    LASTING,
    TEMPORARY
  }

  private final Path directory;
  private final Use use;
  private final Closeable jvmLock;
  private final Closeable processLock;

  private LocalDisk(Path path, Use use) throws IOException {
    this.directory = path.toAbsolutePath().normalize();
    this.use = use;
    // Closing any channel of a file drops the whole process's lock on it. A second broker in this
    // JVM is therefore turned away at one file, before it can open the one that keeps others out.
    this.jvmLock = lock("jvm.lock");
    try {
      this.processLock = lock("process.lock");
    } catch (IOException e) {
      jvmLock.close();
      throw e;
    }
  }

  /** Creates the directory if need be, makes it private to its owner, and locks it. */
  public static LocalDisk open(Path path) throws IOException {
    createDurably(path.toAbsolutePath().normalize());
    LocalDisk disk = new LocalDisk(path, Use.LASTING);
    try {
      if (POSIX) {
        Privacy.enforce(disk.directory, disk.list());
      }
      return disk;
    } catch (IOException e) {
      disk.close();
      throw e;
    }
  }

  /** Keeps brokers out, and opens files for reading only. */
  public static LocalDisk openReadOnly(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      throw new IOException(path + " is not a directory");
    }
    return new LocalDisk(path, Use.READ_ONLY);
  }

  /** A new directory, which closing deletes. */
  public static LocalDisk temporaryIn(Path parent) throws IOException {
    return new LocalDisk(Files.createTempDirectory(parent, "warren-scratch"), Use.TEMPORARY);
  }

  private static void createDurably(Path directory) throws IOException {
    Path parent = directory.getParent();
    if (parent == null || Files.isDirectory(directory)) {
      return;
    }
    if (Files.exists(directory)) {
      throw new IOException(directory + " is a file, not a directory");
    }
    createDurably(parent);
    Files.createDirectories(directory);
    if (POSIX) {
      Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
    }
    syncDirectory(parent);
  }

  private Closeable lock(String name) throws IOException {
    Path file = directory.resolve(name);
    boolean shared = use == Use.READ_ONLY;
    if (shared && !Files.exists(file)) {
      return () -> {}; // A copy, on which no broker has run.
    }
    FileChannel channel =
        shared ? FileChannel.open(file, READ) : FileChannel.open(file, CREATE, WRITE);
    String holder = "another process";
    try {
      if (channel.tryLock(0, Long.MAX_VALUE, shared) != null) {
        return channel;
      }
    } catch (OverlappingFileLockException e) {
      holder = "this process";
    }
    channel.close();
    throw new IOException(
        "the data directory " + directory + " is locked by a broker in " + holder);
  }

  private static void syncDirectory(Path directory) throws IOException {
    if (POSIX) {
      try (LocalFile file = new LocalFile(directory, READ)) {
        file.force(true);
      }
    }
  }

  @Override
  public DiskFile create(String name) throws IOException {
    Path path = directory.resolve(name);
    if (POSIX) {
      // The directory may hold other things too, and be readable by others.
      Files.deleteIfExists(path);
      Files.createFile(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    return new LocalFile(path, CREATE, TRUNCATE_EXISTING, READ, WRITE);
  }

  @Override
  public DiskFile open(String name) throws IOException {
    Path path = directory.resolve(name);
    return use == Use.READ_ONLY ? new LocalFile(path, READ) : new LocalFile(path, READ, WRITE);
  }

  @Override
  public List<String> list() throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.map(file -> String.valueOf(file.getFileName())).sorted().toList();
    }
  }

  @Override
  public void rename(String from, String to) throws IOException {
    Files.move(directory.resolve(from), directory.resolve(to), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(String name) throws IOException {
    Files.deleteIfExists(directory.resolve(name));
  }

  @Override
  public void sync() throws IOException {
    syncDirectory(directory);
  }

  @Override
  public long freeBytes() {
    return directory.toFile().getUsableSpace();
  }

  @Override
  public String pathOf(String name) {
    return directory.resolve(name).toString();
  }

  @Override
  public void close() throws IOException {
    try (jvmLock) {
      processLock.close();
    }
    if (use == Use.TEMPORARY) {
      for (String name : list()) {
        delete(name);
      }
      Files.delete(directory);
    }
  }
}
