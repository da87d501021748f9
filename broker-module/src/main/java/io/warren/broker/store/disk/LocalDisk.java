package io.warren.broker.store.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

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

  private final Path directory;
  private final FileChannel jvmLock;
  private final FileChannel processLock;

  private LocalDisk(Path directory, FileChannel jvmLock, FileChannel processLock) {
    this.directory = directory;
    this.jvmLock = jvmLock;
    this.processLock = processLock;
  }

  /** Creates the directory if need be, makes it private to its owner, and locks it. */
  public static LocalDisk open(Path path) throws IOException {
    Path directory = path.toAbsolutePath().normalize();
    createDurably(directory);
    // Closing any channel of a file drops the whole process's lock on it. A second broker in this
    // JVM is therefore turned away at one file, before it can open the one that keeps others out.
    FileChannel jvmLock = lock(directory, "jvm.lock");
    try {
      return new LocalDisk(directory, jvmLock, lock(directory, "process.lock"));
    } catch (IOException e) {
      jvmLock.close();
      throw e;
    }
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

  private static FileChannel lock(Path directory, String name) throws IOException {
    FileChannel channel = FileChannel.open(directory.resolve(name), CREATE, WRITE);
    String holder = "another process";
    try {
      if (channel.tryLock() != null) {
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
      // The directory may be the user's own and readable by others.
      Files.deleteIfExists(path);
      Files.createFile(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    return new LocalFile(path, CREATE, TRUNCATE_EXISTING, READ, WRITE);
  }

  @Override
  public DiskFile open(String name) throws IOException {
    return new LocalFile(directory.resolve(name), READ, WRITE);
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
  }
}
