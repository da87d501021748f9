package io.warren.extension.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangesTest {
  @TempDir Path source;
  @TempDir Path target;

  @BeforeEach
  void differ() throws IOException {
    create(source, "changed", "new");
    create(source, "added/deep/file", "added");
    create(target, "changed", "old");
    create(target, "stale/file", "stale");
  }

  @Test
  void aMirrorThatIsKeptEqualsItsSourceAndIsNotRepeated() throws IOException {
    try (var changes = new Changes()) {
      assertThat(changes.mirror(source, target)).isTrue();
      assertThat(changes.mirror(source, target)).isFalse();
      changes.keep();
    }
    assertThat(contents(target)).isEqualTo(contents(source));
  }

  @Test
  void whatIsNotKeptIsUndone() throws IOException {
    Map<Path, String> before = contents(target);
    try (var changes = new Changes()) {
      changes.mirror(source, target);
      changes.delete(target.resolve("changed"));
    }
    assertThat(contents(target)).isEqualTo(before);
  }

  @Test
  void anUndoThatFailsIsReportedAndStopsNoOther() throws IOException {
    var changes = new Changes();
    changes.delete(target.resolve("changed"));
    changes.onFailure(
        () -> {
          throw new InstallException("asadmin undeploy failed");
        });
    assertThatIOException().isThrownBy(changes::close).withMessageContaining("undeploy failed");
    assertThat(target.resolve("changed")).hasContent("old");
  }

  @Test
  void aPrivateFileStaysPrivateWhetherItIsRewrittenOrRestored() throws IOException {
    Path file = target.resolve("changed");
    var ownerOnly = PosixFilePermissions.fromString("rwx------");
    Files.setPosixFilePermissions(file, ownerOnly);
    try (var changes = new Changes()) {
      changes.write(file, "new".getBytes(UTF_8));
      assertThat(Files.getPosixFilePermissions(file)).isEqualTo(ownerOnly);
      changes.delete(file);
    }
    assertThat(Files.getPosixFilePermissions(file)).isEqualTo(ownerOnly);
  }

  private static void create(Path root, String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }

  private static Map<Path, String> contents(Path root) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.toList()) {
        contents.put(root.relativize(path), Files.isDirectory(path) ? "" : Files.readString(path));
      }
    }
    return contents;
  }
}
