package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged jar as users do. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class JarPerTest {
  private static final String READY = "Warren is ready at ";

  @TempDir Path directory;
  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void endProcesses() throws Exception {
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
  }

  Process serve(Map<String, String> environment, String... flags) throws IOException {
    return warren(environment, List.of("serve", "--port", "0"), flags);
  }

  Process warren(Map<String, String> environment, List<String> command, String... flags)
      throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder =
        new ProcessBuilder(java, "-Xmx64m", "-XX:TieredStopAtLevel=1", "-Dwarren.http-port=0");
    builder.command().addAll(List.of("-jar", "target/warren.jar"));
    builder.command().addAll(command);
    builder.command().addAll(List.of(flags));
    builder.environment().put("WARREN_DATA_DIR", directory.toString());
    builder.environment().putAll(environment);
    processes.add(builder.redirectErrorStream(true).start());
    return processes.get(processes.size() - 1);
  }

  static int portOf(Process process) throws IOException {
    BufferedReader output = process.inputReader(UTF_8);
    StringBuilder before = new StringBuilder();
    for (String line; (line = output.readLine()) != null; before.append(line).append('\n')) {
      if (line.startsWith(READY)) {
        return URI.create(line.substring(READY.length())).getPort();
      }
    }
    throw new AssertionError("The broker did not start:\n" + before);
  }

  static String outputOf(Process process, int exitCode) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(exitCode);
    return output;
  }
}
