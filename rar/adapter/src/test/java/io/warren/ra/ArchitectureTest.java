package io.warren.ra;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses ADAPTER =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.warren.ra");

  @Test
  void theAdapterReachesTheEngineOnlyThroughSessions() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.warren.broker.engine..", "io.warren.broker.loop..")
        .check(ADAPTER);
  }

  @Test
  void deliveryPoolingAndXaDoNotKnowWhereTheBrokerRuns() {
    noClasses()
        .that()
        .resideInAnyPackage("..ra.inbound", "..ra.outbound", "..ra.xa", "..ra.link")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..ra.embedded", "..ra.remote", "com.rabbitmq..", "io.netty..")
        .check(ADAPTER);
  }
}
