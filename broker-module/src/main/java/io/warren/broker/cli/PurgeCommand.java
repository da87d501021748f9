package io.warren.broker.cli;

import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Empties a queue. */
@Command(name = "purge", description = "Deletes the messages that wait in a queue.")
final class PurgeCommand extends OperatorCommand {
  @Parameters(paramLabel = "QUEUE", description = "The queue.")
  String queue = "";

  @Option(
      names = {"-y", "--yes"},
      description = "Does not ask first at a terminal.")
  boolean confirmed;

  @Mixin VirtualHostOption virtualHost = new VirtualHostOption();

  @Override
  void run() {
    String path = virtualHost.queue(queue);
    if (!confirmed) {
      long ready = api().get(path).path("messages_ready").asLong();
      Terminal.confirm("Delete " + Terminal.count(ready, "message") + " in '" + queue + "'?");
    }
    String header = api().delete(path + "/contents").header().apply("X-Message-Count");
    long purged = Long.parseLong(Objects.requireNonNullElse(header, "0"));
    report(
        JsonText.object().put("purged", purged),
        "Purged " + Terminal.count(purged, "message") + " from '" + queue + "'.");
  }
}
