package io.warren.broker.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Saves the definitions: everything but the messages. */
@Command(name = "export", description = "Writes the definitions, in RabbitMQ's format.")
final class ExportCommand extends OperatorCommand {
  @Parameters(arity = "0..1", paramLabel = "FILE", description = "Default: standard output.")
  Path file = Input.STANDARD;

  @Option(
      names = "--vhost",
      paramLabel = "NAME",
      description = "Only this virtual host, without users.")
  @Nullable String virtualHost;

  static String path(@Nullable String virtualHost) {
    return virtualHost == null ? "definitions" : ApiClient.path("definitions/%s", virtualHost);
  }

  @Override
  void run() {
    JsonNode definitions = api().get(path(virtualHost));
    String text = JsonText.indented(definitions);
    if (file.equals(Input.STANDARD)) {
      Terminal.print(text);
      return;
    }
    try {
      replace(Files.exists(file) ? file.toRealPath() : file.toAbsolutePath(), text + "\n");
    } catch (IOException e) {
      throw Exit.FAILED.because("Cannot write " + file + ": " + Input.describe(e) + ".");
    }
    report(
        JsonText.object().put("file", file.toString()),
        "Wrote %s and %s to %s."
            .formatted(
                Terminal.count(definitions.path("queues").size(), "queue"),
                Terminal.count(definitions.path("exchanges").size(), "exchange"),
                file));
  }

  /**
   * An older export outlives a failure. A temporary file is private to its owner, as one with the
   * hashes of passwords should be.
   */
  private static void replace(Path target, String text) throws IOException {
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw new IOException("it is not a regular file");
    }
    Path draft = Files.createTempFile(target.resolveSibling("."), ".warren-", ".json");
    try {
      Files.writeString(draft, text, StandardOpenOption.SYNC);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
