package io.warren.extension;

import static org.assertj.core.api.Assertions.assertThat;

import io.warren.harness.ChildProcess;
import io.warren.harness.Directories;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The distribution archive, unpacked into a temporary directory with an awkward name. */
record Unpacked(Path directory, Path home) implements AutoCloseable {
  static Unpacked outsideTheCheckout() throws IOException {
    Path directory = Files.createTempDirectory("warren's home ");
    Path archive = Path.of(System.getProperty("test.distribution"));
    try (FileSystem zip = FileSystems.newFileSystem(archive);
        Stream<Path> entries = Files.walk(zip.getPath(""))) {
      for (Path entry : entries.filter(Files::isRegularFile).toList()) {
        Path file = directory.resolve(entry.toString());
        Files.createDirectories(file.getParent());
        Files.copy(entry, file);
      }
    }
    String name = archive.getFileName().toString().replace(".zip", "");
    return new Unpacked(directory, directory.resolve(name));
  }

  /** Runs the warren command, which has to succeed, and returns what it printed. */
  String run(Object... arguments) throws Exception {
    return start(arguments).awaitSuccess();
  }

  String runToFailure(Object... arguments) throws Exception {
    ChildProcess command = start(arguments);
    assertThat(command.awaitExit()).as(command.log()).isEqualTo(1);
    assertThat(command.log()).doesNotContain("at io.warren.extension.install");
    return command.log();
  }

  private ChildProcess start(Object... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("sh", home.resolve("bin/warren").toString()));
    Arrays.stream(arguments).map(Object::toString).forEach(command::add);
    return ChildProcess.start(directory.resolve("warren.log"), command);
  }

  /** Makes its RAR differ, as a later release's would. */
  void pretendToBeNewer() throws IOException {
    try (FileSystem rar = FileSystems.newFileSystem(home.resolve("warren.rar"))) {
      Files.writeString(rar.getPath("newer.txt"), "newer");
    }
  }

  @Override
  public void close() throws IOException {
    Directories.delete(directory);
  }
}
