package io.warren.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.warren.broker.management.Api;
import io.warren.broker.security.Certificates;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application server's thread starts the broker, and lives on after it is undeployed. */
class UnloadingTest {
  @Test
  void aBrokerThatServedOperatorsLeavesNothingThatPinsItsClasses(@TempDir Path folder)
      throws Exception {
    Path keys =
        Certificates.authority("CN=broker").writeKeyStore(folder.resolve("k"), "JKS", "secret");

    WeakReference<ClassLoader> loader =
        useOnce(Map.of("port", "0", "tls-key-store", keys.toString(), "tls-password", "secret"));

    // Java 17 remembers the last record class whose methods it linked, until it links another.
    record Another(Thread.State state) {}
    assertThat(new Another(null))
        .isEqualTo(new Another(null))
        .hasSameHashCodeAs(new Another(null))
        .hasToString("Another[state=null]");
    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              System.gc();
              return loader.get() == null;
            });
  }

  private static WeakReference<ClassLoader> useOnce(Map<String, String> values) throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    try (var loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Class<?> settings = loader.loadClass("io.warren.broker.settings.Settings");
      Class<?> type = loader.loadClass(Broker.class.getName());
      Object chosen = settings.getMethod("resolve", Map.class).invoke(null, values);
      try (var broker =
          (AutoCloseable) type.getMethod("startTemporary", settings).invoke(null, chosen)) {
        URI http = (URI) type.getMethod("httpUri").invoke(broker);
        var request = (HttpURLConnection) http.resolve("/api/overview").toURL().openConnection();
        request.setRequestProperty("Authorization", Api.basic("guest", "guest"));
        assertThat(request.getResponseCode()).isEqualTo(200);
        request.disconnect();

        var name =
            new ObjectName("io.warren:type=Broker,port=" + type.getMethod("port").invoke(broker));
        var beans = ManagementFactory.getPlatformMBeanServer();
        await().atMost(Duration.ofMinutes(1)).until(() -> beans.isRegistered(name));
        assertThat(beans.getAttribute(name, "Queues")).isNotNull();
      }
      return new WeakReference<>(loader);
    }
  }
}
