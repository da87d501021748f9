package io.warren.broker.cli;

import io.warren.broker.StartupException;
import io.warren.broker.settings.SettingException;
import io.warren.broker.settings.Version;
import java.util.List;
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
    versionProvider = WarrenCommand.class)
public final class WarrenCommand implements CommandLine.IVersionProvider {
  private static final List<Class<?>> SUBCOMMANDS =
      List.of(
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
          CheckCommand.class);

  private static final String LOG_FORMAT = "java.util.logging.SimpleFormatter.format";

  public static void main(String[] arguments) {
    System.exit(commandLine(arguments).execute(arguments));
  }

  /**
   * The command, to which more subcommands can be added. Setting one up takes time, so if the
   * arguments name one, it is the only one.
   */
  public static CommandLine commandLine(String... arguments) {
    System.getProperties().putIfAbsent(LOG_FORMAT, "%1$tF %1$tT %4$s %5$s%6$s%n");
    String first = arguments.length == 0 ? "" : arguments[0];
    List<Class<?>> named =
        SUBCOMMANDS.stream()
            .filter(each -> each.getAnnotation(Command.class).name().equals(first))
            .toList();
    CommandLine root = new CommandLine(new WarrenCommand());
    for (Class<?> subcommand : named.isEmpty() ? SUBCOMMANDS : named) {
      // Given the bare class, picocli would skip the transformer that gives serve its flags.
      root.addSubcommand(new CommandLine(subcommand));
    }
    return root.setExpandAtFiles(false) // A password or a name may start with "@".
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
