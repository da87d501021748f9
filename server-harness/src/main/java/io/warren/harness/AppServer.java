package io.warren.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An application server in a child JVM. Its ports, deployments, transaction log and messages last
 * from one {@link #start} to the next. Each run logs to {@code run-N.log} in its directory.
 */
public abstract sealed class AppServer implements AutoCloseable
    permits PayaraMicro, PayaraServer, WildFly {
  static final String LOOPBACK = "127.0.0.1";

  private static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms512m", "-Xmx768m");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Path directory;
  private final int httpPort = Ports.free();
  private final int amqpPort = Ports.free();
  private final int brokerHttpPort = Ports.free();
  private final Map<String, String> properties = new LinkedHashMap<>();
  private List<String> jvmOptions = QUICK_START;
  private volatile @Nullable ChildProcess process;
  private int runs;

  AppServer(Path directory) throws IOException {
    this.directory = directory.toAbsolutePath();
    Directories.delete(this.directory);
    Files.createDirectories(this.directory);
    properties.put("java.net.preferIPv4Stack", "true");
    properties.put("warren.port", String.valueOf(amqpPort));
    properties.put("warren.http-port", String.valueOf(brokerHttpPort));
    properties.put("warren.data-dir", this.directory.resolve("warren-data").toString());
  }

  public abstract ServerKind kind();

  /** What follows the JVM's options on the command line. */
  abstract List<String> launchArguments();

  /** A regular expression for the line that says that the server and its deployments are up. */
  abstract String readyLine();

  /** The server's own files, as opposed to what a run leaves behind. */
  abstract Path binaries();

  /**
   * Deploys an archive under its file name, and returns when it has started.
   *
   * @throws IllegalStateException with the server's reason, if it refuses
   */
  public abstract void deploy(Path archive) throws IOException, InterruptedException;

  /** Undeploys the archive with this file name, such as {@code shop.war}. */
  public abstract void undeploy(String fileName) throws IOException, InterruptedException;

  /** Deploys a resource adapter and does the least that lets message-driven beans find it. */
  public void deployAdapter(Path rar) throws IOException, InterruptedException {
    deploy(rar);
  }

  /** Sets a system property for later starts, or with {@code null} removes it. */
  public final AppServer property(String name, @Nullable Object value) {
    properties.compute(name, (key, old) -> value == null ? null : value.toString());
    return this;
  }

  /** Replaces the JVM's options, which favour a quick start over peak speed. */
  public final AppServer jvmOptions(String... options) {
    jvmOptions = List.of(options);
    return this;
  }

  /** Starts or restarts it, with what was deployed before, and waits until it serves. */
  public final void start(String... jvmOptionsForThisRun) throws IOException, InterruptedException {
    if (process != null && process.isAlive()) {
      throw new IllegalStateException("The server in " + directory + " is already running");
    }
    List<String> arguments = new ArrayList<>(jvmOptions);
    properties.forEach((name, value) -> arguments.add("-D" + name + "=" + value));
    arguments.addAll(List.of(jvmOptionsForThisRun));
    arguments.addAll(launchArguments());
    process = ChildProcess.java(directory.resolve("run-" + ++runs + ".log"), arguments);
    process.awaitLog(readyLine());
  }

  /** Shuts it down in an orderly way. */
  public final void stop() throws InterruptedException {
    process().stop();
  }

  /** Ends it with SIGKILL. */
  public final void kill() {
    process().close();
  }

  /** The latest run: its id, its log, and ways to wait for a line or for its end. */
  public final ChildProcess process() {
    return requireNonNull(process, "the server has not been started");
  }

  public final Path directory() {
    return directory;
  }

  public final int httpPort() {
    return httpPort;
  }

  public final int amqpPort() {
    return amqpPort;
  }

  /** The port of the broker's management API. */
  public final int brokerHttpPort() {
    return brokerHttpPort;
  }

  /** The address of a path such as {@code /shop/orders?id=1}. */
  public final URI uri(String path) {
    return URI.create("http://" + LOOPBACK + ":" + httpPort + path);
  }

  /** The body of the answer; any status but 2xx throws {@link IllegalStateException}. */
  public final String get(String path) throws IOException, InterruptedException {
    return exchange(HttpRequest.newBuilder(uri(path)));
  }

  /** Posts plain text, and answers like {@link #get}. */
  public final String post(String path, String text) throws IOException, InterruptedException {
    return exchange(
        HttpRequest.newBuilder(uri(path))
            .header("Content-Type", "text/plain; charset=UTF-8")
            .POST(BodyPublishers.ofString(text)));
  }

  final String exchange(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(request.timeout(ChildProcess.PATIENCE).build(), BodyHandlers.ofString());
    if (response.statusCode() / 100 != 2) {
      throw new IllegalStateException(response + ": " + response.body());
    }
    return response.body();
  }

  /** Kills it and frees the space that its copy of the server takes. Logs and data stay. */
  @Override
  public final void close() throws IOException {
    if (process != null) {
      kill();
    }
    Directories.delete(binaries());
  }
}
