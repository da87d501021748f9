package io.warren.extension.install;

import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Configures a Payara Server domain with asadmin. */
final class PayaraInstaller implements Installer {
  private static final String DATA_DIR = Settings.DATA_DIR.systemProperty();
  private static final String IN_THE_DOMAIN = "${com.sun.aas.instanceRoot}/warren";
  private static final List<String> SET_DATA_DIR =
      List.of("create-system-properties", DATA_DIR + "=" + IN_THE_DOMAIN);
  private static final List<String> UNSET_DATA_DIR = List.of("delete-system-property", DATA_DIR);

  private record Command(String description, List<String> words, List<String> undo) {}

  private final Path directory;
  private final DomainXml domain;
  private final Asadmin asadmin;

  /** The domain is a name in the server's domains directory, or an absolute path. */
  PayaraInstaller(Path home, String domainName, List<String> login) throws IOException {
    Path jar = home.resolve("glassfish/lib/client/appserver-cli.jar");
    if (!Files.isRegularFile(jar)) {
      throw new InstallException(home + " is not a Payara Server home: " + jar + " is missing");
    }
    this.directory = home.resolve("glassfish/domains").resolve(domainName).normalize();
    if (!Files.isRegularFile(directory.resolve(DomainXml.FILE))) {
      throw new InstallException(directory + " is not a domain: name one with --domain");
    }
    this.domain = DomainXml.read(directory.resolve(DomainXml.FILE));
    this.asadmin = new Asadmin(jar, directory, login);
  }

  @Override
  public void install(Distribution distribution, Changes changes) throws IOException {
    List<Command> commands = new ArrayList<>();
    if (!domain.recoversAutomatically()) {
      commands.add(
          set(
              "transaction-service.automatic-recovery",
              "true",
              "false",
              "Turned on automatic transaction recovery"));
    }
    // By default an application sees only the adapters that Payara can tell it refers to.
    if (!domain.showsAdaptersToAll()) {
      commands.add(
          set(
              "connector-service.class-loading-policy",
              "global",
              "derived",
              "Let every application see the deployed adapters' classes"));
    }
    if (!dataDirectoryIsDecided()) {
      String description = "Set " + DATA_DIR + " to " + directory.resolve("warren");
      commands.add(new Command(description, SET_DATA_DIR, UNSET_DATA_DIR));
    }
    if (domain.has(PayaraEntry.ADAPTER)
        && Files.mismatch(PayaraEntry.deployedRar(directory), distribution.rar()) >= 0) {
      commands.add(
          new Command(
              "Replaced the adapter warren: restart the domain if it is running",
              redeployment(distribution.rar()),
              redeployment(copyOfDeployedRar(changes))));
    }
    for (PayaraEntry entry : PayaraEntry.values()) {
      if (!domain.has(entry)) {
        commands.add(
            new Command(
                "Added " + entry.description,
                entry.creation(distribution.rar().toString()),
                entry.deletion()));
      }
    }
    run(commands, changes);
  }

  private static Command set(String attribute, String value, String old, String description) {
    String assignment = "configs.config.server-config." + attribute + "=";
    return new Command(
        description, List.of("set", assignment + value), List.of("set", assignment + old));
  }

  /** An adapter that is already deployed has messages where it is now, so it stays there. */
  private boolean dataDirectoryIsDecided() {
    return domain.has(PayaraEntry.ADAPTER)
        || System.getenv(Settings.DATA_DIR.environmentVariable()) != null
        || domain.has(
            "//system-property[@name='%1$s'] | //jvm-options[contains(., '-D%1$s=')]"
                .formatted(DATA_DIR));
  }

  @Override
  public void uninstall(Changes changes) throws IOException {
    List<Command> commands = new ArrayList<>();
    if (domain.has(PayaraEntry.ADAPTER)) {
      Path rar = copyOfDeployedRar(changes);
      for (PayaraEntry entry : PayaraEntry.inOrderOfDeletion()) {
        if (domain.has(entry)) {
          commands.add(
              new Command(
                  "Removed " + entry.description,
                  entry.deletion(),
                  entry.creation(rar.toString())));
        }
      }
    }
    if (domain.has(
        "//system-property[@name='%s' and @value='%s']".formatted(DATA_DIR, IN_THE_DOMAIN))) {
      commands.add(new Command("Removed the property " + DATA_DIR, UNSET_DATA_DIR, SET_DATA_DIR));
    }
    run(commands, changes);
  }

  private Path copyOfDeployedRar(Changes changes) throws IOException {
    return Files.copy(
        PayaraEntry.deployedRar(directory), changes.scratchDirectory().resolve("warren.rar"));
  }

  private static List<String> redeployment(Path rar) {
    return List.of("deploy", "--force=true", "--name=warren", rar.toString());
  }

  private void run(List<Command> commands, Changes changes) throws IOException {
    if (!commands.isEmpty()) {
      asadmin.connect(changes);
    }
    for (Command command : commands) {
      asadmin.run(command.words());
      changes.onFailure(() -> asadmin.run(command.undo()));
      changes.report(command.description());
    }
  }

  @Override
  public String nextStep() {
    return "Deploy applications to " + directory.getFileName() + " as usual.";
  }
}
