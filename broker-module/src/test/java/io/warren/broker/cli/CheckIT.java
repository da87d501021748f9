package io.warren.broker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.warren.broker.store.SampleStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckIT extends JarPerTest {
  @TempDir Path elsewhere;

  @Test
  void reportsDamageChangesNothingAndSalvages() throws Exception {
    for (Path file : filesIn(SampleStore.directory(1))) {
      Files.copy(file, directory.resolve(file.getFileName()));
    }
    Files.createFile(directory.resolve("name.id"));
    assertThat(check(0)).containsPattern("backlog +197").contains("The store is sound.");

    Path segment = directory.resolve("segment-0000000000000001");
    byte[] bytes = Files.readAllBytes(segment);
    bytes[1_000] ^= 1;
    Files.write(segment, bytes);
    List<String> before = fingerprint();
    assertThat(check(1)).contains(segment + " at offset 0", "queue 'backlog'", "--salvage");

    Path salvaged = elsewhere.resolve("salvaged");
    assertThat(check(0, "--salvage", salvaged.toString())).contains("Messages lost: at most 199.");
    assertThat(fingerprint()).isEqualTo(before);
    assertThat(filesIn(salvaged))
        .allMatch(Files::isRegularFile)
        .contains(salvaged.resolve("name.id"));
    assertThat(check(1, "--salvage", salvaged.toString())).contains("is not empty");

    portOf(serve(Map.of(), "--data-dir", salvaged.toString()));
    assertThat(check(1, salvaged.toString())).contains("locked by a broker in another process");
  }

  @Test
  void saysSoWhenThereIsNoStore() throws Exception {
    assertThat(check(1)).contains("holds no Warren store");
    assertThat(check(1, directory.resolve("absent").toString())).contains("is not a directory");
    assertThat(directory).isEmptyDirectory();
  }

  private String check(int exitCode, String... arguments) throws Exception {
    return outputOf(warren(Map.of(), List.of("check"), arguments), exitCode);
  }

  private List<String> fingerprint() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path file : filesIn(directory)) {
      lines.add(file + " " + Arrays.hashCode(Files.readAllBytes(file)));
    }
    return lines;
  }

  private static List<Path> filesIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList();
    }
  }
}
