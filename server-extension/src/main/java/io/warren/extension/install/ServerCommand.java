package io.warren.extension.install;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code install} and {@code uninstall} share: naming a server, and all or nothing. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ServerCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "SERVER", description = "wildfly, payara or payara-micro.")
  String server;

  @Parameters(
      index = "1",
      paramLabel = "PATH",
      description = "The server's home directory, or Payara Micro's jar.")
  Path path;

  @Option(
      names = "--domain",
      paramLabel = "NAME",
      description = "payara: the domain's name or absolute path. Default: domain1")
  String domain = "domain1";

  @Option(names = "--user", paramLabel = "NAME", description = "payara: the administrator.")
  @Nullable String user;

  @Option(names = "--passwordfile", paramLabel = "FILE", description = "payara: as for asadmin.")
  @Nullable Path passwordFile;

  @Option(
      names = "--root",
      paramLabel = "DIR",
      description = "payara-micro: its persistent root. Default: warren-root beside the jar")
  @Nullable Path root;

  @Command(name = "install", description = "Installs or upgrades Warren in an application server.")
  static final class Install extends ServerCommand {
    @Option(
        names = "--config",
        paramLabel = "FILE",
        split = ",",
        description = "wildfly: the configurations. Default: standalone.xml,standalone-full.xml")
    List<String> configurations = new ArrayList<>();

    @Override
    List<String> configurations() {
      return configurations;
    }

    @Override
    String apply(Installer installer, Changes changes) throws IOException {
      installer.install(Distribution.ofThisCommand(), changes);
      return "Warren is installed. " + installer.nextStep();
    }
  }

  @Command(name = "uninstall", description = "Takes Warren out of a server. Messages are kept.")
  static final class Uninstall extends ServerCommand {
    @Override
    String apply(Installer installer, Changes changes) throws IOException {
      installer.uninstall(changes);
      return "Warren is not installed any more. Its data directory has not been touched.";
    }
  }

  /** Returns the closing line. */
  abstract String apply(Installer installer, Changes changes) throws IOException;

  List<String> configurations() {
    return List.of();
  }

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    try (var changes = new Changes()) {
      String outcome = apply(installer(), changes);
      List<String> made = changes.keep();
      out.println(made.isEmpty() ? "Nothing to change" : String.join("\n", made));
      out.println(outcome);
      return ExitCode.OK;
    } catch (IOException e) {
      PrintWriter err = spec.commandLine().getErr();
      err.println(e instanceof InstallException ? e.getMessage() : e.toString());
      for (Throwable whileUndoing : e.getSuppressed()) {
        err.println(whileUndoing.getMessage());
      }
      return ExitCode.SOFTWARE;
    }
  }

  private Installer installer() throws IOException {
    Path place = path.toAbsolutePath().normalize();
    return switch (server) {
      case "wildfly" -> {
        allowOnly("--config");
        yield new WildFlyInstaller(place, configurations());
      }
      case "payara" -> {
        allowOnly("--domain", "--user", "--passwordfile");
        yield new PayaraInstaller(place, domain, login());
      }
      case "payara-micro" -> {
        allowOnly("--root");
        yield new PayaraMicroInstaller(
            place,
            root == null ? place.resolveSibling("warren-root") : root.toAbsolutePath().normalize());
      }
      default ->
          throw new ParameterException(
              spec.commandLine(),
              "Unknown server '" + server + "': use wildfly, payara or payara-micro");
    };
  }

  private void allowOnly(String... options) {
    for (OptionSpec given : spec.commandLine().getParseResult().matchedOptions()) {
      if (!Set.of(options).contains(given.longestName())) {
        throw new ParameterException(
            spec.commandLine(), given.longestName() + " does not apply to " + server);
      }
    }
  }

  private List<String> login() {
    List<String> options = new ArrayList<>();
    if (user != null) {
      options.add("--user=" + user);
    }
    if (passwordFile != null) {
      options.add("--passwordfile=" + passwordFile);
    }
    return options;
  }
}
