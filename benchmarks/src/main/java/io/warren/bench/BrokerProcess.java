package io.warren.bench;

import io.warren.harness.ChildProcess;
import io.warren.harness.Directories;
import io.warren.harness.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Warren with default settings in a JVM of its own, with fresh data under {@code target}. */
public final class BrokerProcess implements AutoCloseable {
  private final Path directory;
  private final List<String> command = new ArrayList<>();
  private final int port = Ports.free();
  private ChildProcess process;
  private int starts;

  /** Starts it. The delay is added to every sync. */
  public BrokerProcess(List<String> jvmOptions, int syncDelayMillis)
      throws IOException, InterruptedException {
    directory = Path.of("target", "broker").toAbsolutePath();
    Directories.delete(directory);
    Files.createDirectories(directory);
    command.addAll(jvmOptions);
    command.addAll(
        List.of(
            "-XX:+ExitOnOutOfMemoryError",
            "-Dwarren.port=" + port,
            "-Dwarren.http-port=0",
            "-Dwarren.data-dir=" + dataDirectory(),
            "-cp",
            System.getProperty("java.class.path"),
            EmbeddedMain.class.getName(),
            String.valueOf(syncDelayMillis)));
    process = start(directory, command, 0);
  }

  private static ChildProcess start(Path directory, List<String> command, int run)
      throws IOException, InterruptedException {
    ChildProcess started = ChildProcess.java(directory.resolve("run-" + run + ".log"), command);
    started.awaitLog(EmbeddedMain.READY);
    return started;
  }

  public int port() {
    return port;
  }

  public long pid() {
    return process.pid();
  }

  public Path dataDirectory() {
    return directory.resolve("data");
  }

  /** How long {@code Broker.start} took, in a JVM that had done nothing else. */
  public long startMillis() throws InterruptedException {
    return Long.parseLong(process.awaitLog(EmbeddedMain.READY).replaceAll("\\D", ""));
  }

  /** Kills it with SIGKILL and starts it on the same data. */
  public void killAndRestart() throws IOException, InterruptedException {
    process.close();
    process = start(directory, command, ++starts);
  }

  @Override
  public void close() throws IOException {
    process.close();
    Directories.delete(dataDirectory());
  }
}
