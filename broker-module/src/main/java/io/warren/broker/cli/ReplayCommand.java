package io.warren.broker.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Gives failed messages another chance. The broker moves each one atomically. */
@Command(
    name = "replay",
    description = "Returns parked or dead-lettered messages to the queues they failed in.")
final class ReplayCommand extends OperatorCommand {
  private static final String PARKING = "warren.parked";
  private static final int BATCH = 10_000;

  @Parameters(
      arity = "0..1",
      paramLabel = "QUEUE",
      description = "Where they are now. Default: " + PARKING)
  String queue = PARKING;

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "At most so many.")
  long count = Long.MAX_VALUE;

  @Option(names = "--from", paramLabel = "QUEUE", description = "Only those that failed there.")
  @Nullable String origin;

  @Option(
      names = "--to",
      paramLabel = "QUEUE",
      description = "Moves them, unchanged, to this queue instead.")
  @Nullable String destination;

  @Mixin VirtualHostOption virtualHost = new VirtualHostOption();

  private long done;
  private long skipped;

  @Override
  void run() {
    if (count < 1) {
      throw Exit.USAGE.because("--count must be at least 1.");
    }
    String path = virtualHost.queue(queue);
    // No more than are there now, or messages that fail again would come round for ever.
    long wanted = Math.min(count, depth(path));
    String verb = destination == null ? "replayed" : "moved";
    try (Progress progress = new Progress(destination == null ? "Replaying" : "Moving", wanted)) {
      ObjectNode request = JsonText.object().put("queue", origin).put("destination", destination);
      for (boolean more = wanted > 0; more; ) {
        long batch = Math.min(BATCH, wanted - done);
        String operation = destination == null ? "/replay" : "/move";
        JsonNode outcome = api().send("POST", path + operation, request.put("count", batch));
        done += outcome.path(verb).asLong();
        skipped += outcome.path("skipped").asLong();
        more = outcome.has("last") && done < wanted;
        request.set("after", outcome.get("last"));
        progress.reach(done);
      }
    } catch (Exit.Failure e) {
      String before = "\nBefore that, " + Terminal.count(done) + " had been " + verb + ".";
      throw done == 0 ? e : e.exit.because(e.getMessage() + before);
    }
    report(
        JsonText.object().put(verb, done).put("skipped", skipped),
        (destination == null ? "Replayed " : "Moved ") + Terminal.count(done, "message") + ".");
    if (skipped > 0) {
      throw Exit.NO_MESSAGE.because(
          "%s stayed in '%s', with no queue to go to or a full one."
              .formatted(Terminal.count(skipped, "message"), queue));
    }
  }

  /** The parking queue exists only once something has been parked. */
  private long depth(String path) {
    JsonNode found =
        queue.equals(PARKING) ? api().getUnless(Exit.NOT_FOUND, path) : api().get(path);
    if (found == null) {
      api().get(ApiClient.path("exchanges/%s/amq.default", virtualHost.name)); // or a wrong vhost
      return 0;
    }
    return found.path("messages_ready").asLong();
  }
}
