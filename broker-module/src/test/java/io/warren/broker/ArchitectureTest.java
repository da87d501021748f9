package io.warren.broker;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Data flows one way: socket, session, engine, store, disk. */
class ArchitectureTest {
  private static final JavaClasses BROKER =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.warren.broker");

  private static String[] own(String... packages) {
    return Arrays.stream(packages)
        .map(name -> "io.warren.broker." + name + "..")
        .toArray(String[]::new);
  }

  private static void forbid(String[] users, String... used) {
    noClasses()
        .that()
        .resideInAnyPackage(users)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(used)
        .check(BROKER);
  }

  @Test
  void theCoreKnowsNoNetworkAndNoLibrary() {
    forbid(
        own("message", "session", "engine", "store", "loop", "error"),
        "io.netty..",
        "com.fasterxml..",
        "picocli..",
        "java.net..");
  }

  @Test
  void theServerReachesTheEngineOnlyThroughSessions() {
    forbid(own("amqp"), own("engine", "store"));
  }

  @Test
  void theCodecServesClientsToo() {
    forbid(own("amqp.codec"), own("amqp.server", "session", "settings", "security"));
  }

  @Test
  void onlyTheDiskPackageTouchesTheStoresFiles() {
    noClasses()
        .that()
        .resideInAnyPackage(own("engine", "store", "amqp"))
        .and()
        .resideOutsideOfPackages(own("store.disk"))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.nio\\.file\\.Files|java\\.nio\\.channels\\.FileChannel"
                + "|java\\.io\\.(RandomAccessFile|File|File(In|Out)putStream)")
        .check(BROKER);
  }

  @Test
  void nothingNeedsAContainerOrTheJvmsInternals() {
    forbid(new String[] {"io.warren.broker.."}, "jakarta..", "sun..", "jdk.internal..");
  }

  @Test
  void packagesFormNoCycles() {
    slices().matching("io.warren.broker.(*)..").should().beFreeOfCycles().check(BROKER);
  }
}
