package io.warren.extension.install;

import io.warren.broker.cli.WarrenCommand;

/** The distribution's {@code warren} command: the broker's, with two more subcommands. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(
        WarrenCommand.commandLine(arguments)
            .addSubcommand(new ServerCommand.Install())
            .addSubcommand(new ServerCommand.Uninstall())
            .setExpandAtFiles(false)
            .execute(arguments));
  }
}
