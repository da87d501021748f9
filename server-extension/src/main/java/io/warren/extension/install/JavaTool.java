package io.warren.extension.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a server's own tools, all of which are Java programs, on this command's JVM. */
final class JavaTool {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private JavaTool() {}

  /** Returns what it printed, which a failure's message also holds. */
  static String run(String name, List<String> arguments) throws IOException {
    return run(name, arguments, environment -> {});
  }

  static String run(String name, List<String> arguments, Consumer<Map<String, String>> environment)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(arguments);
    // A file, not a pipe: a domain that asadmin starts would hold a pipe open.
    Path log = Files.createTempFile("warren-install", ".log");
    var builder = new ProcessBuilder(command).redirectErrorStream(true);
    environment.accept(builder.environment());
    Process process = builder.redirectOutput(log.toFile()).start();
    try {
      process.getOutputStream().close();
      boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      String output = new String(Files.readAllBytes(log), UTF_8).strip();
      if (!ended || process.exitValue() != 0) {
        throw new InstallException(name + (ended ? " failed:\n" : " did not end:\n") + output);
      }
      return output;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while " + name + " ran");
    } finally {
      process.destroyForcibly();
      Files.deleteIfExists(log);
    }
  }

  /**
   * Refuses if a process was started with this option naming the directory. A running server would
   * overwrite what is changed behind its back.
   */
  static void refuseIfRunning(String option, Path directory) throws IOException {
    Pattern naming = Pattern.compile("(?i)" + Pattern.quote(option) + "[=\\x00]([^\\x00]+)");
    for (ProcessHandle process : ProcessHandle.allProcesses().toList()) {
      List<String> arguments = process.info().arguments().map(Arrays::asList).orElse(List.of());
      Matcher named = naming.matcher(String.join("\0", arguments));
      if (named.find() && isSame(Path.of(named.group(1)), directory)) {
        throw new InstallException(
            "The server in %s is running as process %d: stop it first"
                .formatted(directory, process.pid()));
      }
    }
  }

  private static boolean isSame(Path one, Path other) throws IOException {
    return Files.exists(one) && Files.exists(other) && Files.isSameFile(one, other);
  }
}
