package io.warren.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Packs the compiled classes of the benchmark application for one broker. */
public final class BenchmarkWar {
  private static final String SHARED = "io/warren/bench/server/app";

  /** The full profile gives message-driven beans to Artemis unless told otherwise. */
  private static final String BIND_TO_WARREN =
      """
      <jboss:ejb-jar xmlns:jboss="urn:jboss:jakartaee:1.0" xmlns="https://jakarta.ee/xml/ns/jakartaee"
          xmlns:ra="urn:resource-adapter-binding" version="4.0">
        <assembly-descriptor>
          <ra:resource-adapter-binding>
            <ejb-name>*</ejb-name>
            <ra:resource-adapter-name>warren.rar</ra:resource-adapter-name>
          </ra:resource-adapter-binding>
        </assembly-descriptor>
      </jboss:ejb-jar>
      """;

  private BenchmarkWar() {}

  /** The flavour is {@code warren} or {@code jms}, and is served under {@code /bench-FLAVOUR}. */
  public static Path of(String flavour) throws IOException {
    boolean warren = flavour.equals("warren");
    Path war = Path.of("target", "bench-" + flavour + ".war").toAbsolutePath();
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(war))) {
      String modules = "com.h2database.h2" + (warren ? ", deployment.warren.rar" : "");
      add(
          out,
          "META-INF/MANIFEST.MF",
          ("Manifest-Version: 1.0\nDependencies: " + modules + "\n").getBytes(UTF_8));
      if (warren) {
        add(out, "WEB-INF/jboss-ejb3.xml", BIND_TO_WARREN.getBytes(UTF_8));
      }
      for (String folder : List.of(SHARED, SHARED + "/" + flavour)) {
        try (Stream<Path> files = Files.list(Path.of("target", "classes", folder))) {
          for (Path file : files.filter(Files::isRegularFile).toList()) {
            add(
                out,
                "WEB-INF/classes/" + folder + "/" + file.getFileName(),
                Files.readAllBytes(file));
          }
        }
      }
    }
    return war;
  }

  private static void add(ZipOutputStream out, String name, byte[] content) throws IOException {
    out.putNextEntry(new ZipEntry(name));
    out.write(content);
  }
}
