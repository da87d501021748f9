package io.warren.broker.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.warren.broker.management.definitions.DefinitionsReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Hands a definitions file to the broker byte for byte, so that one reader judges every file. */
@Command(
    name = "import",
    description = "Adds the definitions in a file: all of them, or else none.")
final class ImportCommand extends OperatorCommand {
  private static final int MAX_BYTES = DefinitionsReader.MAX_BYTES;

  @Parameters(paramLabel = "FILE", description = "From Warren or RabbitMQ; - is standard input.")
  Path file = Input.STANDARD;

  @Option(names = "--vhost", paramLabel = "NAME", description = "Imports into this virtual host.")
  @Nullable String virtualHost;

  @Option(
      names = "--skip-unsupported",
      description = "Leaves out, and lists, what Warren does not have.")
  boolean skipUnsupported;

  @Override
  Duration patience() {
    return Duration.ZERO;
  }

  @Override
  void run() {
    ApiClient api = api();
    byte[] definitions = Input.bytes(file, MAX_BYTES);
    String path = ExportCommand.path(virtualHost) + "?skip_unsupported=" + skipUnsupported;
    List<JsonNode> skipped;
    try (Progress ignored = new Progress("Importing", Progress.UNKNOWN)) {
      skipped = JsonText.items(api.call("POST", path, definitions).body().path("skipped"));
    } catch (Exit.Failure e) {
      throw String.valueOf(e.getMessage()).contains("does not support")
          ? e.exit.because(e.getMessage() + "\n--skip-unsupported imports the rest.")
          : e;
    }
    ObjectNode outcome = JsonText.object().put("imported", true);
    outcome.putArray("skipped").addAll(skipped);
    report(outcome, "Imported the definitions.");
    if (!json) {
      skipped.forEach(each -> Terminal.print("Left out: " + Terminal.visible(each.asText())));
    }
  }
}
