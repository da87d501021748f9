package io.warren.broker.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.warren.broker.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueueNamesOnDiskTest {
  private static final List<String> NAMES =
      List.of(
          "../x",
          "..\\x",
          "/",
          ".",
          "checkpoint",
          "CON",
          "a\0b",
          " ",
          "Case",
          "case",
          "x".repeat(255),
          "語".repeat(85),
          "🐇",
          "طابور",
          "\u00e9",
          "e\u0301");

  @Test
  void anyNameKeepsItsOwnMessagesAndReachesNoFileName(@TempDir Path parent) throws IOException {
    Path directory = parent.resolve("data");
    try (Rig rig = new Rig(LocalDisk.open(directory), 1 << 20, 0)) {
      for (String name : NAMES) {
        rig.declare(name);
        rig.publish(name, NAMES.indexOf(name), NAMES.indexOf(name) + 1, 100_000);
      }
    }
    try (Stream<Path> files = Files.walk(parent).filter(Files::isRegularFile)) {
      assertThat(files)
          .hasSizeGreaterThan(NAMES.size())
          .allMatch(file -> file.getParent().equals(directory))
          .extracting(file -> file.getFileName().toString())
          .allMatch(
              name -> name.matches("checkpoint|reserve|log-mark|\\w+\\.lock|\\w+-[0-9a-f]{16}"));
    }
    try (Rig rig = new Rig(LocalDisk.open(directory), 1 << 20, 0)) {
      NAMES.forEach(name -> assertThat(rig.takeAll(name)).containsExactly(NAMES.indexOf(name)));
    }
  }
}
