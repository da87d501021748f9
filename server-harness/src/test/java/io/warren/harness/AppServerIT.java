package io.warren.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AppServerIT {
  @TempDir Path archives;

  @ParameterizedTest
  @EnumSource
  void deploymentsOutliveAKill(ServerKind kind) throws Exception {
    try (AppServer server = kind.create("harness")) {
      server.start();
      server.deploy(archive("hello.war", "hello.txt", "Hello"));
      Path broken = archive("broken.war", "WEB-INF/web.xml", "<web-app");
      assertThatIllegalStateException().isThrownBy(() -> server.deploy(broken));

      server.kill();
      server.start();
      assertThat(server.get("/hello/hello.txt")).isEqualTo("Hello");

      server.undeploy("hello.war");
      assertThatIllegalStateException()
          .isThrownBy(() -> server.get("/hello/hello.txt"))
          .withMessageContaining("404");

      server.stop();
      assertThat(server.process().isAlive()).isFalse();
    }
  }

  private Path archive(String name, String entry, String content) throws IOException {
    Path file = archives.resolve(name);
    try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.putNextEntry(new ZipEntry("WEB-INF/"));
      zip.putNextEntry(new ZipEntry(entry));
      zip.write(content.getBytes(UTF_8));
    }
    return file;
  }
}
