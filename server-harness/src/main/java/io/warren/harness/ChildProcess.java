package io.warren.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;

/** One run of a child process, whose output is kept in a file and can be waited on. */
public final class ChildProcess implements AutoCloseable {
  /** How long anything may take before it counts as hung, on a slow and loaded machine. */
  public static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final int LINES_IN_ERRORS = 60;

  private final Process process;
  private final Path logFile;
  private final List<String> lines = new ArrayList<>();
  private boolean outputEnded;

  private ChildProcess(Process process, Path logFile) {
    this.process = process;
    this.logFile = logFile;
  }

  /** Starts a command in the log file's directory. */
  public static ChildProcess start(Path logFile, List<String> command) throws IOException {
    Path log = logFile.toAbsolutePath();
    var builder = new ProcessBuilder(command).directory(log.resolveSibling(".").toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    var child = new ChildProcess(builder.redirectErrorStream(true).start(), log);
    var reader = new Thread(child::readOutput, "output of " + log);
    reader.setDaemon(true);
    reader.start();
    return child;
  }

  /** Starts a JVM like this one that cannot outlive it, even if this one is killed. */
  public static ChildProcess java(Path logFile, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-javaagent:" + writeTether(logFile.toAbsolutePath().resolveSibling("tether.jar")));
    command.addAll(arguments);
    return start(logFile, command);
  }

  private static Path writeTether(Path jar) throws IOException {
    if (Files.exists(jar)) {
      return jar;
    }
    var manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Tether.class.getName());
    String entry = Tether.class.getName().replace('.', '/') + ".class";
    try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        InputStream code = Tether.class.getResourceAsStream("/" + entry)) {
      out.putNextEntry(new JarEntry(entry));
      requireNonNull(code).transferTo(out);
    }
    return jar;
  }

  private void readOutput() {
    try (BufferedReader output = process.inputReader(UTF_8);
        Writer file = Files.newBufferedWriter(logFile)) {
      for (String line; (line = output.readLine()) != null; ) {
        file.append(line).append('\n').flush();
        synchronized (this) {
          lines.add(line);
          notifyAll();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      synchronized (this) {
        outputEnded = true;
        notifyAll();
      }
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Everything that it has printed so far. */
  public synchronized String log() {
    return String.join("\n", lines);
  }

  /** The first line, past or future, in which the regular expression is found. */
  public synchronized String awaitLog(String regex) throws InterruptedException {
    Pattern pattern = Pattern.compile(regex);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (int next = 0; ; next++) {
      while (next == lines.size()) {
        long left = deadline - System.nanoTime();
        if (outputEnded || left <= 0) {
          throw failure((outputEnded ? "ended" : "timed out") + " before printing " + regex);
        }
        NANOSECONDS.timedWait(this, left);
      }
      if (pattern.matcher(lines.get(next)).find()) {
        return lines.get(next);
      }
    }
  }

  /** Waits until it has ended and its log is complete, and returns its exit code. */
  public synchronized int awaitExit() throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!outputEnded) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        throw failure("did not end");
      }
      NANOSECONDS.timedWait(this, left);
    }
    return process.waitFor();
  }

  /** Waits for the exit code 0 and returns the log. */
  public String awaitSuccess() throws InterruptedException {
    int code = awaitExit();
    if (code != 0) {
      throw failure("ended with exit code " + code);
    }
    return log();
  }

  void sendLine(String line) throws IOException {
    process.outputWriter(UTF_8).append(line).append('\n').flush();
  }

  /** Ends it with SIGTERM. */
  public void stop() throws InterruptedException {
    // Process.destroy would also close the pipes, and the tether would cut the shutdown short.
    process.toHandle().destroy();
    awaitExit();
  }

  /** Ends it and its descendants with SIGKILL. */
  @Override
  public void close() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  private synchronized IllegalStateException failure(String what) {
    List<String> tail = lines.subList(Math.max(0, lines.size() - LINES_IN_ERRORS), lines.size());
    return new IllegalStateException(
        "The process " + what + ". The end of " + logFile + ":\n" + String.join("\n", tail));
  }
}
