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
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application server's thread starts the broker, and lives on after it is undeployed. */
public class UnloadingTest {
  @Test
  void aBrokerThatServedOperatorsLeavesNothingThatPinsItsClasses(@TempDir Path folder)
      throws Exception {
    Path keys =
        Certificates.authority("CN=broker").writeKeyStore(folder.resolve("k"), "JKS", "secret");

    Path log = folder.resolve("log");

    // The JDK's caches hold classes softly, and only a JVM's options make it let go of those.
    Process server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:SoftRefLRUPolicyMSPerMB=0",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                UnloadingTest.class.getName(),
                keys.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(server.waitFor(5, TimeUnit.MINUTES)).isTrue();
      assertThat(server.exitValue()).as(Files.readString(log)).isZero();
    } finally {
      server.destroyForcibly();
    }
  }

  public static void main(String[] arguments) throws Exception {
    WeakReference<ClassLoader> loader =
        useOnce(Map.of("tls-key-store", arguments[0], "tls-password", "secret"));

    // Java 17 remembers the last record class whose methods it linked, until it links another.
    record Another(Thread.State state) {}
    assertThat(new Another(null))
        .isEqualTo(new Another(null))
        .hasSameHashCodeAs(new Another(null))
        .hasToString("Another[state=null]");
    await()
        .atMost(Duration.ofMinutes(1))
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
