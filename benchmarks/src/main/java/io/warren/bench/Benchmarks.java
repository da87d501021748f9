package io.warren.bench;

import io.warren.bench.remote.RemoteCommand;
import io.warren.bench.server.ServerCommand;
import io.warren.bench.wire.SizeCommand;
import io.warren.bench.wire.WireCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point behind {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = {
      WireCommand.class,
      ServerCommand.class,
      RemoteCommand.class,
      SizeCommand.class,
      ChartCommand.class
    })
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmarks()).execute(arguments));
  }
}
