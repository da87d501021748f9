package io.warren.extension.install;

import java.io.IOException;

/** Puts Warren into one server and takes it out. Each does only what is not done already. */
sealed interface Installer permits WildFlyInstaller, PayaraInstaller, PayaraMicroInstaller {
  void install(Distribution distribution, Changes changes) throws IOException;

  /** Never touches the data directory. */
  void uninstall(Changes changes) throws IOException;

  /** What to do once it is installed. */
  String nextStep();
}
