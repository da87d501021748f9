package io.warren.extension.install;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What one command has done to a server. Closing it undoes everything, unless it was kept. */
final class Changes implements AutoCloseable {
  interface Step {
    void run() throws IOException;
  }

  private record Closing(Step step, boolean undoes) {}

  private final List<String> descriptions = new ArrayList<>();
  private final Deque<Closing> newestFirst = new ArrayDeque<>();
  private boolean kept;

  void report(String description) {
    descriptions.add(description);
  }

  void onFailure(Step undo) {
    newestFirst.push(new Closing(undo, true));
  }

  /** Runs in either case, once what comes later has been undone. */
  void atEnd(Step cleanUp) {
    newestFirst.push(new Closing(cleanUp, false));
  }

  /** Makes the changes final, and says what they were. */
  List<String> keep() {
    kept = true;
    return List.copyOf(descriptions);
  }

  /** A directory that is gone when the command ends. */
  Path scratchDirectory() throws IOException {
    Path directory = Files.createTempDirectory("warren-install");
    atEnd(
        () -> {
          for (Path path : deepestFirst(directory)) {
            Files.delete(path);
          }
        });
    return directory;
  }

  /** Has a failure restore a file that is about to be changed. */
  void protect(Path file) throws IOException {
    byte[] original = Files.readAllBytes(file);
    onFailure(() -> replace(file, original));
  }

  /** Returns whether the file was missing or different. */
  boolean write(Path file, byte[] content) throws IOException {
    if (!Files.exists(file)) {
      createDirectory(requireNonNull(file.getParent()));
      onFailure(() -> Files.deleteIfExists(file));
    } else if (Arrays.equals(Files.readAllBytes(file), content)) {
      return false;
    } else {
      protect(file);
    }
    replace(file, content);
    return true;
  }

  void createDirectory(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      createDirectory(requireNonNull(directory.getParent()));
      Files.createDirectory(directory);
      onFailure(() -> Files.delete(directory));
    }
  }

  /** Gives the target the source's files and no others, and returns whether it differed. */
  boolean mirror(Path source, Path target) throws IOException {
    boolean changed = false;
    for (Path path : deepestFirst(target)) {
      if (!Files.exists(source.resolve(target.relativize(path)))) {
        changed |= delete(path);
      }
    }
    for (Path path : deepestFirst(source)) {
      if (Files.isRegularFile(path)) {
        changed |= write(target.resolve(source.relativize(path)), Files.readAllBytes(path));
      }
    }
    return changed;
  }

  /** Deletes a file or a directory tree, and returns whether it existed. */
  boolean delete(Path tree) throws IOException {
    List<Path> paths = deepestFirst(tree);
    for (Path path : paths) {
      if (Files.isDirectory(path)) {
        onFailure(() -> Files.createDirectories(path));
      } else {
        Set<PosixFilePermission> permissions = permissionsOf(path);
        if (!permissions.isEmpty()) {
          onFailure(() -> Files.setPosixFilePermissions(path, permissions));
        }
        protect(path);
      }
      Files.delete(path);
    }
    return !paths.isEmpty();
  }

  /** None where the file system has no such thing. */
  private static Set<PosixFilePermission> permissionsOf(Path file) throws IOException {
    var view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    return view == null ? Set.of() : view.readAttributes().permissions();
  }

  private static List<Path> deepestFirst(Path tree) throws IOException {
    if (!Files.exists(tree)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(tree)) {
      return paths.sorted(Comparator.reverseOrder()).toList();
    }
  }

  /** The file keeps its owner and permissions, and is never seen half written. */
  private static void replace(Path file, byte[] content) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".warren-draft");
    try {
      if (Files.exists(file)) {
        Files.copy(file, draft, COPY_ATTRIBUTES, REPLACE_EXISTING);
      }
      Files.move(Files.write(draft, content), file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  @Override
  public void close() throws IOException {
    List<String> failures = new ArrayList<>();
    for (Closing closing : newestFirst) {
      try {
        if (!(kept && closing.undoes())) {
          closing.step().run();
        }
      } catch (IOException e) {
        failures.add(e.toString());
      }
    }
    if (!failures.isEmpty()) {
      throw new InstallException("Could not clean up:\n" + String.join("\n", failures));
    }
  }
}
