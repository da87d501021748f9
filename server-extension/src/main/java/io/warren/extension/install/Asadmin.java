package io.warren.extension.install;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Payara Server's administration tool, aimed at one local domain. */
final class Asadmin {
  private final Path jar;
  private final Path domain;
  private final List<String> options;

  Asadmin(Path jar, Path domain, List<String> login) {
    this.jar = jar;
    this.domain = domain;
    this.options = new ArrayList<>(login);
  }

  /** Finds the domain's port. A stopped domain is started, and stopped again at the end. */
  void connect(Changes changes) throws IOException {
    String name = domain.getFileName().toString();
    String directory = "--domaindir=" + domain.getParent();
    String listing = run(List.of("list-domains", "--long", "--header=false", directory));
    Matcher row =
        Pattern.compile("(?m)^" + Pattern.quote(name) + "\\s+(\\S+)\\s+(\\d+)\\s+(true|false)")
            .matcher(listing);
    if (!row.find()) {
      throw new InstallException("asadmin does not list the domain " + name + ":\n" + listing);
    }
    // Another domain may answer on that port, so its own process has to exist too.
    if (!Boolean.parseBoolean(row.group(3)) || !Files.exists(domain.resolve("config/pid"))) {
      run(List.of("start-domain", directory, name));
      changes.atEnd(() -> run(List.of("stop-domain", directory, name)));
    }
    options.addAll(List.of("--host=" + row.group(1), "--port=" + row.group(2)));
  }

  String run(List<String> command) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-jar", jar.toString()));
    arguments.add("--interactive=false");
    arguments.addAll(options);
    arguments.addAll(command);
    return JavaTool.run("asadmin " + command.get(0), arguments);
  }
}
