package io.warren.extension.install;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Copies the module, and edits a stopped server's configurations with its embedded CLI. */
final class WildFlyInstaller implements Installer {
  private static final List<String> STOCK = List.of("standalone.xml", "standalone-full.xml");

  /** How the scripts begin a line that reports a change. */
  private static final String CHANGED = "changed: ";

  private final Path home;
  private final Path configurationDirectory;
  private final List<String> chosen;

  WildFlyInstaller(Path home, List<String> configurations) throws IOException {
    this.home = home;
    this.configurationDirectory = home.resolve("standalone/configuration");
    this.chosen = configurations;
    if (!Files.isRegularFile(home.resolve("jboss-modules.jar"))) {
      throw new InstallException(home + " is not a WildFly home: it has no jboss-modules.jar");
    }
    JavaTool.refuseIfRunning("-Djboss.home.dir", home);
  }

  @Override
  public void install(Distribution distribution, Changes changes) throws IOException {
    List<String> configurations = configurationsToInstallIn();
    Path module = home.resolve(Distribution.MODULE);
    if (changes.mirror(distribution.module(), module)) {
      changes.report("Copied the module to " + module);
    }
    run("install.cli", configurations, changes);
  }

  private List<String> configurationsToInstallIn() throws IOException {
    List<String> names =
        chosen.isEmpty() ? STOCK.stream().filter(this::exists).toList() : List.copyOf(chosen);
    if (names.isEmpty()) {
      throw new InstallException(
          configurationDirectory + " has no standalone.xml: name a file in it with --config");
    }
    for (String name : names) {
      if (!exists(name)) {
        throw new InstallException(configurationDirectory + " has no " + name);
      }
      if (mentions(name, "runtime-name=\"warren.rar\"")) {
        throw new InstallException(
            name
                + " has warren.rar deployed, which the subsystem replaces. Undeploy it, install,"
                + " and set data-dir on /subsystem=warren to keep its messages.");
      }
    }
    return names;
  }

  @Override
  public void uninstall(Changes changes) throws IOException {
    // All of them, because one that names a missing module cannot start.
    List<String> configurations = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(configurationDirectory, "*.xml")) {
      for (Path file : files) {
        String name = file.getFileName().toString();
        if (mentions(name, "module=\"io.warren\"")) {
          configurations.add(name);
        }
      }
    }
    run("uninstall.cli", configurations.stream().sorted().toList(), changes);
    Path module = home.resolve(Distribution.MODULE).resolve("..").normalize();
    if (changes.delete(module)) {
      changes.report("Deleted " + module);
    }
  }

  private boolean exists(String configuration) {
    return Files.isRegularFile(configurationDirectory.resolve(configuration));
  }

  private boolean mentions(String configuration, String text) throws IOException {
    return Files.readString(configurationDirectory.resolve(configuration), ISO_8859_1)
        .contains(text);
  }

  private void run(String script, List<String> configurations, Changes changes) throws IOException {
    if (configurations.isEmpty()) {
      return;
    }
    var commands = new StringBuilder();
    for (String name : configurations) {
      if (!name.matches("[\\w.-]+")) {
        throw new InstallException(
            "'%s' is not a plain file name (letters, digits, . _ -) in %s"
                .formatted(name, configurationDirectory));
      }
      changes.protect(configurationDirectory.resolve(name));
      commands.append(Templates.read(script).replace("@CONFIG@", name));
    }
    Path scratch = changes.scratchDirectory();
    Path file = Files.writeString(scratch.resolve(script), commands);
    List<String> arguments =
        List.of(
            "-Dlogging.configuration=" + home.resolve("bin/jboss-cli-logging.properties").toUri(),
            "-Djboss.cli.log.file=" + scratch.resolve("jboss-cli.log"),
            "-jar",
            home.resolve("jboss-modules.jar").toString(),
            "-mp",
            home.resolve("modules").toString(),
            "org.jboss.as.cli",
            "--file=" + file);
    JavaTool.run("jboss-cli", arguments, env -> env.put("JBOSS_HOME", home.toString()))
        .lines()
        .filter(line -> line.startsWith(CHANGED))
        .forEach(line -> changes.report(line.substring(CHANGED.length())));
  }

  @Override
  public String nextStep() {
    return "Start WildFly as usual: " + home.resolve("bin/standalone.sh");
  }
}
