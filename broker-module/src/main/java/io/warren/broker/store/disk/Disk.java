package io.warren.broker.store.disk;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/**
 * One flat directory. Creating, renaming and deleting are durable only after {@link #sync}. It may
 * be used from several threads.
 */
public interface Disk extends Closeable {
  /** Opens a new, empty file, replacing any of that name. */
  DiskFile create(String name) throws IOException;

  DiskFile open(String name) throws IOException;

  List<String> list() throws IOException;

  /** Replaces the target atomically. */
  void rename(String from, String to) throws IOException;

  /** Does nothing if the file is absent. */
  void delete(String name) throws IOException;

  /** Syncs the directory. It fails as {@link DiskFile#sync} does. */
  void sync() throws IOException;

  long freeBytes() throws IOException;

  /** How to name the file to an operator. */
  String pathOf(String name);
}
