package io.warren.ra.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.broker.Broker;
import io.warren.broker.settings.Settings;
import io.warren.ra.Container;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The broker's certificate is for the name localhost, and for no address. */
@Timeout(120)
class RemoteTlsTest {
  @TempDir static Path directory;
  private static Broker broker;
  private static Path certificate;

  @BeforeAll
  static void startBroker() throws Exception {
    Path store = directory.resolve("broker.p12");
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker"));
    keytool.addAll(List.of("-ext", "san=dns:localhost", "-storepass", "secret", "-alias", "key"));
    keytool.addAll(List.of("-keystore", store.toString()));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    byte[] encoded =
        KeyStore.getInstance(store.toFile(), "secret".toCharArray())
            .getCertificate("key")
            .getEncoded();
    certificate =
        Files.writeString(
            directory.resolve("broker.pem"),
            "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                .formatted(Base64.getMimeEncoder().encodeToString(encoded)));
    broker =
        Broker.startTemporary(
            Settings.defaults()
                .with(Settings.TLS_KEY_STORE, store)
                .with(Settings.TLS_PASSWORD, "secret"));
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  private static List<String> roundTrip(String host, String settings) throws Exception {
    String address = "remote-addresses=amqps://" + host + ":" + broker.tlsPort() + ";";
    try (Container container = new Container(directory.resolve("server"), address + settings)) {
      container.fill("q", "secret");
      return container.drain("q");
    }
  }

  @Test
  void aTrustedCertificateForTheHostIsAccepted() throws Exception {
    assertThat(roundTrip("localhost", "remote-trusted-certificates=" + certificate))
        .containsExactly("secret");
  }

  @Test
  void oneForAnotherHostIsNot() {
    assertThatThrownBy(() -> roundTrip("127.0.0.1", "remote-trusted-certificates=" + certificate))
        .hasMessageContaining("its certificate is not accepted")
        .hasMessageContaining("No subject alternative names matching");
  }

  @Test
  void norIsOneThatNoAuthorityOfTheJvmVouchesFor() {
    assertThatThrownBy(() -> roundTrip("localhost", ""))
        .hasMessageContaining("its certificate is not accepted");
  }
}
