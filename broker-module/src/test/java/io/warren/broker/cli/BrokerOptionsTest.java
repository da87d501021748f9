package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.warren.broker.Broker;
import io.warren.broker.management.Api;
import io.warren.broker.security.Certificates;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BrokerOptionsTest extends CommandPerTest {
  @Test
  void helpListsEveryCommandAndEachCommandsOptions() {
    assertThat(warren("--help").ok()).contains("serve", "status", "backup");
    assertThat(warren("users", "add", "--help").ok()).contains("--tags", "--password-file");
    assertThat(warren("serve", "--help").ok()).contains("--http-port");
    assertThat(warren("staus").failed(Exit.USAGE)).contains("warren status");
  }

  @Test
  void aPasswordComesFromAFileAndNeverFromTheArguments() throws IOException {
    api.addUser("ann", "management");
    Path file = Files.writeString(folder.resolve("password"), (char) 0xfeff + "ann\r\n\r\n");

    assertThat(warren("status", "-u", "ann", "--password-file", file).ok()).doesNotContain("Disk");
    assertThat(warren("users", "-u", "ann", "--password-file", file).failed(Exit.NOT_ALLOWED))
        .contains("administrator");
    assertThat(warren("status", "-u", "ann").failed(Exit.USAGE)).contains("WARREN_PASSWORD");
    warren("status", "--password-file", file).failed(Exit.NOT_ALLOWED);
    url = url.replace("//", "//ann:secret@");
    assertThat(warren("status").failed(Exit.USAGE)).doesNotContain("secret");
  }

  @Test
  void theEnvironmentNamesTheBrokerAndTheLogin() throws Exception {
    api.addUser("ann", "management");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    var command =
        new ProcessBuilder(java, "-cp", classPath, WarrenCommand.class.getName(), "users");
    command
        .environment()
        .putAll(Map.of("WARREN_URL", url, "WARREN_USER", "ann", "WARREN_PASSWORD", "ann"));

    Process process = command.redirectErrorStream(true).start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("'ann' needs the tag");
    assertThat(process.waitFor()).isEqualTo(Exit.NOT_ALLOWED.code);
  }

  @Test
  void addressesAreTakenAsPeopleCopyThem() {
    String plain = url;
    for (String ending : List.of("/", "/api", "/api/", "/#/queues?filter=a")) {
      url = plain + ending;
      warren("queues").ok();
    }
    for (String wrong : List.of("amqp://127.0.0.1", "http://", "127.0.0.1:99999", "a b")) {
      url = wrong;
      assertThat(warren("queues").failed(Exit.USAGE)).contains("is not a URL");
    }
  }

  @Test
  void aBrokerThatDoesNotAnswerIsToldFromARefusal() throws IOException {
    url = "127.0.0.1:" + broker.port();
    assertThat(warren("status").failed(Exit.UNREACHABLE)).contains("HTTP port");

    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      url = "127.0.0.1:" + silent.getLocalPort();
      assertThat(warren("publish", "q", "x", "--timeout", 1).failed(Exit.UNREACHABLE))
          .contains("may have been carried out");
    }
    assertThat(warren("status").failed(Exit.UNREACHABLE)).contains("Is the broker running?");
  }

  @Test
  void httpsNeedsATrustedCertificate() throws Exception {
    Certificates authority = Certificates.authority("CN=authority");
    Certificates server = authority.issue("CN=localhost", "EC");
    Path trusted = Files.writeString(folder.resolve("ca.pem"), authority.certificatePem());
    Path pem =
        Files.writeString(folder.resolve("server.pem"), server.certificatePem() + server.keyPem());

    try (Broker secure =
        Broker.startTemporary(Settings.defaults().with(Settings.TLS_CERTIFICATE, pem))) {
      for (var listener : Api.guest(secure).get("/api/overview").get("listeners")) {
        if (listener.get("protocol").asText().equals("https")) {
          url = "https://localhost:" + listener.get("port");
        }
      }
      assertThat(warren("queues").failed(Exit.UNREACHABLE)).contains("--ca-file");
      assertThat(warren("queues", "--ca-file", trusted).ok()).isEqualTo("No queues.\n");
    }
  }
}
