package io.warren.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * Payara Micro with a persistent root. Archives are deployed by asadmin and never by {@code
 * --deploy}, which would race transaction recovery on a restart.
 */
public final class PayaraMicro extends AppServer {
  private static final String PREBOOT =
      """
      set configs.config.server-config.network-config.network-listeners.network-listener.http-listener.address=127.0.0.1
      set resources.jdbc-connection-pool.H2Pool.property.URL=jdbc:h2:mem:default;DB_CLOSE_DELAY=-1
      """;

  private final Path jar = ServerKind.PAYARA.distribution();
  private final Path preboot = directory().resolve("preboot.txt");

  public PayaraMicro(Path directory) throws IOException {
    super(directory);
    Files.writeString(preboot, PREBOOT);
  }

  @Override
  public ServerKind kind() {
    return ServerKind.PAYARA;
  }

  /** What {@code --rootdir} names. */
  public Path root() {
    return directory().resolve("root");
  }

  @Override
  List<String> launchArguments() {
    return List.of(
        "-jar",
        jar.toString(),
        "--rootdir",
        root().toString(),
        "--port",
        String.valueOf(httpPort()),
        "--prebootcommandfile",
        preboot.toString(),
        // Not --nocluster, which starts Hazelcast on every interface.
        "--noHazelcast",
        "--disablePhoneHome");
  }

  @Override
  String readyLine() {
    return "Payara Micro .* ready in ";
  }

  @Override
  Path binaries() {
    return root().resolve("runtime");
  }

  @Override
  public void deploy(Path archive) throws IOException, InterruptedException {
    String name = applicationName(archive.getFileName().toString());
    asadmin("deploy", "--name=" + name, archive.toAbsolutePath().toString());
  }

  @Override
  public void undeploy(String fileName) throws IOException, InterruptedException {
    asadmin("undeploy", "--cascade=true", applicationName(fileName));
  }

  private static String applicationName(String fileName) {
    return fileName.substring(0, fileName.lastIndexOf('.'));
  }

  /** Runs a command in the live server and returns its output; a failure throws. */
  public String asadmin(String... words) throws IOException, InterruptedException {
    String tag = "asadmin-" + UUID.randomUUID();
    process().sendLine(tag + Tether.SEPARATOR + String.join(Tether.SEPARATOR, words));
    String line = process().awaitLog(tag);
    String answer = line.substring(line.indexOf(tag) + tag.length());
    if (!answer.startsWith(Tether.SUCCEEDED)) {
      throw new IllegalStateException(String.join(" ", words) + answer);
    }
    return answer.substring(Tether.SUCCEEDED.length());
  }
}
