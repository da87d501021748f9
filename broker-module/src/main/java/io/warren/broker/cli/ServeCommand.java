package io.warren.broker.cli;

import io.warren.broker.Broker;
import io.warren.broker.settings.Setting;
import io.warren.broker.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** Runs a broker until the process is told to end. Its flags are the settings. */
@Command(
    name = "serve",
    description = "Runs the broker.",
    footer = {
      "%nA flag such as --data-dir can also be given as the system property warren.data-dir or the"
          + " environment variable WARREN_DATA_DIR."
    },
    abbreviateSynopsis = true,
    sortOptions = false,
    modelTransformer = ServeCommand.Flags.class)
final class ServeCommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  @Override
  public Integer call() {
    Map<String, String> flags = new HashMap<>();
    for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
      flags.put(option.longestName().substring("--".length()), option.getValue());
    }
    Broker broker = Broker.start(Settings.resolve(flags));
    Runtime.getRuntime().addShutdownHook(new Thread(broker::close, "warren-shutdown"));
    spec.commandLine().getOut().println("Warren is ready at " + broker.uri());
    try {
      broker.gateway().stopped().toCompletableFuture().join();
      return ExitCode.OK;
    } catch (CompletionException e) {
      spec.commandLine().getErr().println("Warren has stopped: " + e.getCause());
      return ExitCode.SOFTWARE;
    }
  }

  static final class Flags implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      for (Setting<?> setting : Settings.ALL) {
        String fallback =
            setting.defaultText().isEmpty() ? "" : " Default: " + setting.defaultText();
        boolean flag = setting.type() == Setting.Type.BOOLEAN;
        command.addOption(
            OptionSpec.builder("--" + setting.name())
                .type(String.class)
                .arity(flag ? "0..1" : "1")
                .fallbackValue(flag ? "true" : "")
                .paramLabel(setting.type().name())
                .description((setting.description() + fallback).replace("%", "%%"))
                .build());
      }
      return command;
    }
  }
}
