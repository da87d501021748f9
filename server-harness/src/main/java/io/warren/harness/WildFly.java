package io.warren.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A standalone WildFly with a home of its own, into which a test may install modules. */
public final class WildFly extends AppServer {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> CONFIGURATIONS =
      List.of("standalone.xml", "standalone-full.xml");
  private static final String USER = "harness";

  private final String password = UUID.randomUUID().toString();
  private final int managementPort = Ports.free();
  private String configuration = "standalone.xml";

  public WildFly(Path directory) throws IOException {
    super(directory);
    Directories.copy(ServerKind.WILDFLY.distribution(), home());
    Path configurations = home().resolve("standalone/configuration");
    for (String name : CONFIGURATIONS) {
      Path file = configurations.resolve(name);
      Files.writeString(file, forTests(Files.readString(file)));
    }
    Files.writeString(
        configurations.resolve("mgmt-users.properties"),
        "#$REALM_NAME=ManagementRealm$\n%s=%s\n"
            .formatted(USER, md5(USER + ":ManagementRealm:" + password)));

    property("logging.configuration", configurations.resolve("logging.properties").toUri());
    property("org.jboss.boot.log.file", home().resolve("standalone/log/server.log"));
    property("jboss.home.dir", home());
    property("jboss.http.port", httpPort());
    property("jboss.https.port", Ports.free());
    property("jboss.management.http.port", managementPort);
    property("harness.iiop.port", Ports.free());
    property("RecoveryEnvironmentBean.periodicRecoveryPeriod", 2);
    property("RecoveryEnvironmentBean.recoveryBackoffPeriod", 1);
    property("JTAEnvironmentBean.orphanSafetyInterval", 1000);
  }

  /** The JDK's HTTP client cannot answer a digest challenge, and the IIOP port is a constant. */
  private static String forTests(String configuration) {
    return configuration
        .replaceFirst(
            "(?s)(name=\"management-http-authentication\".*?mechanism-name=)\"DIGEST\"",
            "$1\"BASIC\"")
        .replace("port=\"3528\"", "port=\"${harness.iiop.port:3528}\"");
  }

  private static String md5(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("MD5").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public ServerKind kind() {
    return ServerKind.WILDFLY;
  }

  /** Makes later starts use {@code standalone-full.xml}, which has Artemis. */
  public WildFly fullProfile() {
    configuration = "standalone-full.xml";
    return this;
  }

  public Path home() {
    return directory().resolve("wildfly");
  }

  public int managementPort() {
    return managementPort;
  }

  @Override
  List<String> launchArguments() {
    return List.of(
        // Those of standalone.sh that the subsystems in use need.
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
        "--add-opens=java.base/java.io=ALL-UNNAMED",
        "--add-opens=java.base/java.util=ALL-UNNAMED",
        "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
        "--add-opens=java.management/javax.management=ALL-UNNAMED",
        "--add-opens=java.naming/javax.naming=ALL-UNNAMED",
        "-jar",
        home().resolve("jboss-modules.jar").toString(),
        "-mp",
        home().resolve("modules").toString(),
        "org.jboss.as.standalone",
        "--server-config=" + configuration,
        "-b=" + LOOPBACK,
        "-bmanagement=" + LOOPBACK,
        "-bunsecure=" + LOOPBACK);
  }

  @Override
  String readyLine() {
    return "WFLYSRV002[56]";
  }

  @Override
  Path binaries() {
    return home().resolve("modules");
  }

  @Override
  public void deploy(Path archive) throws IOException, InterruptedException {
    var content = List.of(Map.of("url", archive.toUri().toString()));
    manage(
        "/deployment=" + archive.getFileName(), "add", Map.of("content", content, "enabled", true));
  }

  @Override
  public void undeploy(String fileName) throws IOException, InterruptedException {
    manage("/deployment=" + fileName, "remove", Map.of());
  }

  /** Also makes it the default for message-driven beans, where the profile has no default. */
  @Override
  public void deployAdapter(Path rar) throws IOException, InterruptedException {
    deploy(rar);
    if (configuration.equals("standalone.xml")) {
      enableMessageDrivenBeans(rar.getFileName().toString());
    }
  }

  /** Sets the two defaults without which {@code standalone.xml} refuses message-driven beans. */
  public void enableMessageDrivenBeans(String adapter) throws IOException, InterruptedException {
    write("/subsystem=ejb3", "default-mdb-instance-pool", "mdb-strict-max-pool");
    write("/subsystem=ejb3", "default-resource-adapter-name", adapter);
  }

  /** Sets an attribute of the management model. */
  public void write(String address, String attribute, Object value)
      throws IOException, InterruptedException {
    manage(address, "write-attribute", Map.of("name", attribute, "value", value));
  }

  /**
   * Runs a management operation on an address such as {@code /subsystem=ejb3} and returns its
   * result; a failure throws.
   */
  public JsonNode manage(String address, String operation, Map<String, ?> parameters)
      throws IOException, InterruptedException {
    Map<String, Object> request = new HashMap<>(parameters);
    request.put("operation", operation);
    request.put("address", address.equals("/") ? List.of() : address.substring(1).split("[/=]"));
    String credentials =
        Base64.getEncoder().encodeToString((USER + ":" + password).getBytes(UTF_8));
    URI uri = URI.create("http://" + LOOPBACK + ":" + managementPort + "/management");
    String answer =
        exchange(
            HttpRequest.newBuilder(uri)
                .header("Authorization", "Basic " + credentials)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(JSON.writeValueAsString(request))));
    return JSON.readTree(answer).path("result");
  }
}
