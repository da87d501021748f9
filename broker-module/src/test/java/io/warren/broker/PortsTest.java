package io.warren.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.warren.broker.security.Certificates;
import io.warren.broker.security.Tls;
import io.warren.broker.settings.Settings;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which addresses the settings lead to. A stand-in takes them, so none is really opened. */
class PortsTest {
  private static final Settings EVERYWHERE =
      Settings.defaults().with(Settings.BIND_ADDRESS, "0.0.0.0");

  private static String opened(Settings settings) {
    try (Broker broker = Broker.startTemporary()) {
      Ports ports = new Ports(settings, Tls.load(settings, Runnable::run), broker.management());
      Ports.Server standIn = (address, tls) -> CompletableFuture.completedFuture(address);
      ports.openAmqp(standIn);
      ports.openHttp(standIn);
      return ports.toString();
    }
  }

  @Test
  void openingAmqpToTheNetworkLeavesHttpOnLoopback() {
    assertThat(opened(EVERYWHERE)).isEqualTo("amqp://0.0.0.0:5672, http://127.0.0.1:15672");
  }

  @Test
  void aCertificateKeepsThePlainPortsOnLoopback(@TempDir Path folder) throws Exception {
    Path store =
        Certificates.authority("CN=broker").writeKeyStore(folder.resolve("k"), "JKS", "secret");
    Settings secured =
        EVERYWHERE
            .with(Settings.HTTP_BIND_ADDRESS, "0.0.0.0")
            .with(Settings.TLS_KEY_STORE, store)
            .with(Settings.TLS_PASSWORD, "secret");

    assertThat(opened(secured))
        .isEqualTo(
            "amqp://127.0.0.1:5672, amqps://0.0.0.0:5671, http://127.0.0.1:15672, https://0.0.0.0:15671");
    assertThat(opened(secured.with(Settings.TLS_ONLY, false))).doesNotContain("127.0.0.1");
  }
}
