package io.warren.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Payara Server with a home of its own. It runs as a child of asadmin, so {@link #property} and
 * {@link #jvmOptions} do not reach it: only the broker's ports are set.
 */
public final class PayaraServer extends AppServer {
  private final int adminPort = Ports.free();
  private int commands;

  public PayaraServer(Path directory, Path stockHome) throws IOException {
    super(directory);
    Directories.copy(stockHome, home());
    Path file = domain().resolve("config/domain.xml");
    Files.writeString(file, onLoopback(Files.readString(file)));
  }

  /** The stock domain listens on every interface, forms a data grid and phones home. */
  private String onLoopback(String stock) throws IOException {
    String services =
        """
        <hazelcast-config-specific-configuration enabled="false"/>
        <phone-home-runtime-configuration enabled="false"/>
        <jms-service type="DISABLED" default-jms-host="local">
          <jms-host name="local" host="127.0.0.1" port="7676"/>
        </jms-service>
        """;
    var options = new StringBuilder();
    for (String option :
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-Djava.net.preferIPv4Stack=true",
            "-Dwarren.port=" + amqpPort(),
            "-Dwarren.http-port=" + brokerHttpPort())) {
      options.append("<jvm-options>").append(option).append("</jvm-options>");
    }
    String edited =
        stock
            .replaceFirst("<hazelcast-config-specific-configuration>[^>]*>", services)
            .replaceFirst("<jvm-options>", options + "$0")
            .replace(";AUTO_SERVER=TRUE", "")
            .replace("0.0.0.0", LOOPBACK)
            .replace("<jmx-connector ", "<jmx-connector enabled=\"false\" ")
            .replaceAll("<network-listener (?=port=\"\\d)", "$0address=\"" + LOOPBACK + "\" ");
    for (int other : List.of(8181, 8686, 7676, 3700, 3820, 3920)) {
      edited = edited.replace(port(other), port(Ports.free()));
    }
    return edited.replace(port(8080), port(httpPort())).replace(port(4848), port(adminPort));
  }

  private static String port(int number) {
    return " port=\"" + number + "\"";
  }

  @Override
  public ServerKind kind() {
    return ServerKind.PAYARA;
  }

  public Path home() {
    return directory().resolve("payara");
  }

  public Path domain() {
    return home().resolve("glassfish/domains/domain1");
  }

  private String asadminJar() {
    return home().resolve("glassfish/lib/client/appserver-cli.jar").toString();
  }

  @Override
  List<String> launchArguments() {
    return List.of("-jar", asadminJar(), "start-domain", "--verbose");
  }

  @Override
  String readyLine() {
    return "Payara Server .* startup time";
  }

  @Override
  Path binaries() {
    return domain().resolve("osgi-cache");
  }

  @Override
  public void deploy(Path archive) throws IOException, InterruptedException {
    asadmin("deploy", archive.toAbsolutePath().toString());
  }

  @Override
  public void undeploy(String fileName) throws IOException, InterruptedException {
    asadmin("undeploy", fileName.substring(0, fileName.lastIndexOf('.')));
  }

  /** Runs a command and returns its output; a failure throws. */
  public String asadmin(String... words) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-jar"));
    arguments.addAll(List.of(asadminJar(), "--host=" + LOOPBACK, "--port=" + adminPort));
    arguments.addAll(List.of(words));
    Path log = directory().resolve("asadmin-" + ++commands + ".log");
    return ChildProcess.java(log, arguments).awaitSuccess();
  }
}
