package io.warren.broker.store.disk;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Closes a directory that somebody else has made, or restored from an archive, to other users. */
final class Privacy {
  private static final System.Logger LOG = System.getLogger(Privacy.class.getName());
  private static final Set<PosixFilePermission> OWNER =
      PosixFilePermissions.fromString("rwx------");

  private static final Pattern STORE_FILE =
      Pattern.compile(
          "(log|segment|deadlines)-\\p{XDigit}{16}|log-(mark|spare)|checkpoint(-draft|-unfinished)?"
              + "|reserve|(jvm|process)\\.lock|[-\\p{XDigit}]{36}\\.id");

  /** What a volume of its own, or the adapter, puts beside a store. */
  private static final Set<String> NEIGHBOURS = Set.of("lost+found", "remote");

  private Privacy() {}

  /** A directory with other things in it, such as /tmp, keeps its mode, as others rely on that. */
  static void enforce(Path directory, Iterable<String> names) throws IOException {
    boolean dedicated = true;
    for (String name : names) {
      if (STORE_FILE.matcher(name).matches()) {
        restrict(directory.resolve(name));
      } else {
        dedicated &= NEIGHBOURS.contains(name);
      }
    }
    if (dedicated) {
      restrict(directory);
    }
  }

  private static void restrict(Path path) throws IOException {
    Set<PosixFilePermission> mode = new HashSet<>(Files.getPosixFilePermissions(path));
    try {
      if (mode.retainAll(OWNER)) {
        Files.setPosixFilePermissions(path, mode);
      }
    } catch (FileSystemException e) {
      // A container's volume often belongs to root, and lets the broker in through its group.
      LOG.log(Level.WARNING, "Cannot make " + path + " private to its owner: " + e.getReason());
    }
  }
}
