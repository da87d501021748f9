package io.warren.extension.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipException;

/**
 * Prepares a persistent root and its launcher.
 *
 * <p>Micro runs asadmin commands only as it boots, and booting the user's root would start their
 * applications and their transaction recovery against a broker that is not theirs. So the commands
 * run in a scratch root, and what they made there is carried over.
 */
final class PayaraMicroInstaller implements Installer {
  private static final List<String> ADAPTER_DIRECTORIES =
      List.of("applications/warren", "applications/__internal/warren");
  private static final String LISTENER =
      "configs.config.server-config.network-config.network-listeners.network-listener.http-listener";

  private final Path jar;
  private final Path root;
  private final Path domainFile;
  private final Path launcher;
  private final DomainXml domain;

  PayaraMicroInstaller(Path jar, Path root) throws IOException {
    this.jar = jar;
    this.root = root;
    this.domainFile = root.resolve(DomainXml.FILE);
    this.launcher = root.resolve("start");
    DomainXml stock = stockDomain(jar);
    this.domain = Files.exists(domainFile) ? DomainXml.read(domainFile) : stock;
    JavaTool.refuseIfRunning("--rootdir", root);
  }

  private static DomainXml stockDomain(Path jar) throws IOException {
    var wrongFile = new InstallException(jar + " is not a Payara Micro jar");
    if (!Files.isRegularFile(jar)) {
      throw wrongFile;
    }
    try (FileSystem contents = FileSystems.newFileSystem(jar)) {
      Path stock = contents.getPath("MICRO-INF/domain/domain.xml");
      if (!Files.exists(stock)) {
        throw wrongFile;
      }
      return DomainXml.read(stock);
    } catch (ZipException | ProviderNotFoundException e) {
      throw wrongFile;
    }
  }

  @Override
  public void install(Distribution distribution, Changes changes) throws IOException {
    if (domain.has(PayaraEntry.ADAPTER) && !Files.exists(launcher)) {
      throw new InstallException(
          "warren.rar was deployed in %s by hand. Uninstall it, and move its data directory to %s."
              .formatted(root, root.resolve("warren")));
    }
    Path deployed = PayaraEntry.deployedRar(root);
    if (!Arrays.stream(PayaraEntry.values()).allMatch(domain::has)
        || !Files.exists(deployed)
        || Files.mismatch(deployed, distribution.rar()) >= 0) {
      carryOver(provision(distribution.rar(), changes.scratchDirectory()), changes);
    }
    if (!domain.recoversAutomatically()) {
      domain.recoverAutomatically();
      changes.write(domainFile, domain.toBytes());
      changes.report("Turned on automatic transaction recovery");
    }
    changes.createDirectory(root.resolve("autodeploy"));
    String quotedJar = "'" + jar.toString().replace("'", "'\\''") + "'";
    String script = Templates.read("start.sh").replace("@JAR@", quotedJar);
    if (changes.write(launcher, script.getBytes(UTF_8))) {
      changes.report("Wrote the launcher " + launcher);
    }
    if (!launcher.toFile().setExecutable(true, false) && !Files.isExecutable(launcher)) {
      throw new InstallException("Cannot make " + launcher + " executable");
    }
  }

  /** Has Micro create the entries in a new root, which it returns. */
  private Path provision(Path rar, Path scratch) throws IOException {
    Path scratchRoot = scratch.resolve("root");
    Path copy = Files.copy(rar, scratch.resolve("warren.rar"));
    List<String> commands =
        Arrays.stream(PayaraEntry.values())
            .map(entry -> String.join(" ", entry.creation("\"" + copy + "\"")))
            .toList();
    List<String> arguments = new ArrayList<>();
    Settings temporary =
        Settings.defaults().withFreePorts().with(Settings.DATA_DIR, scratch.resolve("data"));
    Settings.ALL.stream()
        .filter(temporary::isGiven)
        .forEach(s -> arguments.add("-D" + s.systemProperty() + "=" + temporary.display(s)));
    Path preboot = scratch.resolve("preboot");
    Files.writeString(preboot, "set " + LISTENER + ".enabled=false\n");
    arguments.addAll(List.of("-jar", jar.toString(), "--rootdir", scratchRoot.toString()));
    arguments.addAll(List.of("--noHazelcast", "--disablePhoneHome", "--warmup"));
    arguments.addAll(List.of("--prebootcommandfile", preboot.toString()));
    Path postboot = Files.write(scratch.resolve("postboot"), commands);
    arguments.addAll(List.of("--postbootcommandfile", postboot.toString()));
    String log =
        JavaTool.run(
            "Payara Micro",
            arguments,
            environment -> environment.keySet().removeIf(name -> name.startsWith("WARREN_")));

    // A boot command that fails is only logged.
    DomainXml result = DomainXml.read(scratchRoot.resolve(DomainXml.FILE));
    for (PayaraEntry entry : PayaraEntry.values()) {
      if (!result.has(entry)) {
        throw new InstallException("Payara Micro did not add " + entry.description + ":\n" + log);
      }
    }
    return scratchRoot;
  }

  private void carryOver(Path scratchRoot, Changes changes) throws IOException {
    boolean differed = false;
    for (String directory : ADAPTER_DIRECTORIES) {
      differed |= changes.mirror(scratchRoot.resolve(directory), root.resolve(directory));
    }
    if (differed && domain.has(PayaraEntry.ADAPTER)) {
      changes.report("Replaced " + PayaraEntry.ADAPTER.description);
    }
    DomainXml provisioned = DomainXml.read(scratchRoot.resolve(DomainXml.FILE));
    for (PayaraEntry entry : PayaraEntry.values()) {
      if (!domain.has(entry)) {
        domain.copy(entry, provisioned);
        changes.report("Added " + entry.description);
      }
    }
    changes.write(domainFile, domain.toBytes());
  }

  @Override
  public void uninstall(Changes changes) throws IOException {
    if (domain.has(
        "/domain/resources/connector-connection-pool"
            + "[@resource-adapter-name='warren' and @name!='WarrenPool']")) {
      throw new InstallException(domainFile + " has other pools of warren: delete them first");
    }
    for (PayaraEntry entry : PayaraEntry.inOrderOfDeletion()) {
      if (domain.has(entry)) {
        domain.remove(entry);
        changes.write(domainFile, domain.toBytes());
        changes.report("Removed " + entry.description);
      }
    }
    for (String directory : ADAPTER_DIRECTORIES) {
      changes.delete(root.resolve(directory));
    }
    if (changes.delete(launcher)) {
      changes.report("Deleted the launcher " + launcher);
    }
  }

  @Override
  public String nextStep() {
    return "Start Payara Micro with: " + launcher + " your-application.war";
  }
}
