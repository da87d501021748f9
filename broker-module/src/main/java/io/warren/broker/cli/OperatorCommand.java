package io.warren.broker.cli;

import static picocli.CommandLine.ScopeType.INHERIT;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that asks a running broker's management API, and holds no broker logic itself. */
@Command(abbreviateSynopsis = true, sortOptions = false)
abstract class OperatorCommand implements Callable<Integer> {
  /** What Java makes of an argument's bytes that the locale cannot decode. */
  private static final char UNDECODED = 0xfffd;

  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  @Option(
      names = "--json",
      order = BrokerOptions.LAST,
      scope = INHERIT,
      description = "Prints JSON, for scripts.")
  boolean json;

  @Mixin BrokerOptions broker = new BrokerOptions();

  private @Nullable ApiClient api;

  /** Throws {@link Exit.Failure} unless all went well. */
  abstract void run();

  @Override
  public final Integer call() {
    run();
    return Exit.OK.code;
  }

  /** How long an answer may take unless the operator says otherwise. Zero is for ever. */
  Duration patience() {
    return Duration.ofMinutes(1);
  }

  final ApiClient api() {
    if (api == null) {
      if (spec.root().commandLine().getParseResult().originalArgs().toString().indexOf(UNDECODED)
          >= 0) {
        throw Exit.USAGE.because("An argument is not valid in this locale. Try LC_ALL=C.UTF-8.");
      }
      api = broker.connect(patience());
    }
    return api;
  }

  /** Prints the outcome in the form that was asked for. */
  final void report(JsonNode forScripts, Supplier<Object> forPeople) {
    Terminal.print(json ? JsonText.compact(forScripts) : forPeople.get().toString());
  }

  final void report(JsonNode forScripts, String sentence) {
    report(forScripts, () -> Terminal.visible(sentence));
  }
}
