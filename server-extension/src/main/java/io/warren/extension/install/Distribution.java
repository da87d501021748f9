package io.warren.extension.install;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** The unpacked distribution archive. */
record Distribution(Path home) {
  /** Where the WildFly module is, in the distribution and in a server alike. */
  static final String MODULE = "modules/io/warren/main";

  /** The one that this command runs from: its jar is the module's. */
  static Distribution ofThisCommand() throws IOException {
    String jar = Distribution.class.getProtectionDomain().getCodeSource().getLocation().toString();
    var distribution = new Distribution(Path.of(URI.create(jar).resolve("../../../..")));
    if (!Files.isRegularFile(distribution.rar())) {
      throw new InstallException(
          distribution.rar() + " is missing: run bin/warren from the unpacked distribution");
    }
    return distribution;
  }

  Path rar() {
    return home.resolve("warren.rar");
  }

  Path module() {
    return home.resolve(MODULE);
  }
}
