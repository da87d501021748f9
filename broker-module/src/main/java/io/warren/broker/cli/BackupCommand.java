package io.warren.broker.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Has a running broker copy its data, messages included, as of one moment. */
@Command(
    name = "backup",
    description = "Copies a running broker's data to a new directory.",
    footer = "%nTo restore, start a broker with the copy as its data-dir.")
final class BackupCommand extends OperatorCommand {
  @Parameters(paramLabel = "DIRECTORY", description = "On the broker's machine.")
  String directory = "";

  @Override
  Duration patience() {
    return Duration.ZERO;
  }

  @Override
  void run() {
    // A relative path means something only to a broker on this machine; any other refuses it.
    boolean local = api().base().getHost().matches("(?i)localhost|127\\.[\\d.]+|\\[::1]");
    String target = local ? Path.of(directory).toAbsolutePath().toString() : directory;
    JsonNode backup;
    try (Progress ignored = new Progress("Backing up", Progress.UNKNOWN)) {
      backup = api().send("POST", "backup", JsonText.object().put("directory", target));
    }
    report(
        backup,
        "Backed up %s to %s."
            .formatted(
                Terminal.bytes(backup.path("bytes").asLong()), backup.path("directory").asText()));
  }
}
