package io.warren.broker.cli;

import io.warren.broker.StartupException;
import io.warren.broker.settings.SettingException;
import io.warren.broker.settings.Version;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The root of the command line. */
@Command(
    name = "warren",
    description = "A RabbitMQ-compatible AMQP 0-9-1 broker.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = WarrenCommand.class,
    subcommands = {
      ServeCommand.class,
      StatusCommand.class,
      QueuesCommand.class,
      PublishCommand.class,
      GetCommand.class,
      PurgeCommand.class,
      ReplayCommand.class,
      TransactionsCommand.class,
      UsersCommand.class,
      ExportCommand.class,
      ImportCommand.class,
      BackupCommand.class,
      CheckCommand.class
    })
public final class WarrenCommand implements CommandLine.IVersionProvider {
  private static final String LOG_FORMAT = "java.util.logging.SimpleFormatter.format";

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  /** The command with its subcommands, to which more can be added. */
  public static CommandLine commandLine() {
    System.getProperties().putIfAbsent(LOG_FORMAT, "%1$tF %1$tT %4$s %5$s%6$s%n");
    return new CommandLine(new WarrenCommand())
        .setExpandAtFiles(false) // A password or a name may start with "@".
        .setExecutionExceptionHandler(WarrenCommand::report);
  }

  private static int report(Exception failure, CommandLine command, ParseResult arguments)
      throws Exception {
    if (failure instanceof SettingException || failure instanceof StartupException) {
      command.getErr().println(failure.getMessage());
      return failure instanceof SettingException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }
    if (failure instanceof Exit.Failure refusal) {
      Terminal.remark(String.valueOf(refusal.getMessage()));
      return refusal.exit.code;
    }
    throw failure;
  }

  @Override
  public String[] getVersion() {
    return new String[] {"Warren " + Version.WARREN};
  }
}
