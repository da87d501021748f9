package io.warren.extension;

import static org.assertj.core.api.Assertions.assertThat;

import io.warren.harness.PayaraServer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

abstract class PayaraServerScenario extends Scenario<PayaraServer> {
  @Override
  PayaraServer create(Path directory) throws Exception {
    return new PayaraServer(directory, Path.of(System.getProperty("test.payara-server")));
  }

  @Override
  Path dataDirectory() {
    return server.domain().resolve("warren");
  }

  private Path domainXml() {
    return server.domain().resolve("config/domain.xml");
  }

  @Test
  @Order(1)
  void undoesItsChangesWhenTheBrokerCannotStart() throws Exception {
    start();
    try (var taken = new ServerSocket(server.amqpPort(), 1, InetAddress.getLoopbackAddress())) {
      assertThat(warren.runToFailure("install", "payara", server.home()))
          .contains(String.valueOf(taken.getLocalPort()));
    }
    assertThat(domainXml()).content().doesNotContain("warren.data-dir", "name=\"warren\"");
    assertThat(server.asadmin("get", "server-config.transaction-service.automatic-recovery"))
        .contains("=false");
  }

  @Test
  @Order(10)
  void installsOnceIntoARunningDomain() throws Exception {
    assertThat(warren.run("install", "payara", server.home()))
        .contains("Added the XA pool", "automatic transaction recovery");
    assertThat(warren.run("install", "payara", server.home())).contains("Nothing to change");
    server.deploy(shop);
  }

  @Test
  @Order(61)
  void upgradesTheAdapter() throws Exception {
    warren.pretendToBeNewer();
    assertThat(warren.run("install", "payara", server.home())).contains("Replaced the adapter");
    assertThat(domainXml()).content().contains("WarrenPool", "eis/warren");
  }

  @Test
  @Order(70)
  void uninstallsFromAStoppedDomainAndKeepsTheData() throws Exception {
    server.undeploy("shop.war");
    server.asadmin("stop-domain");
    process().awaitExit();

    assertThat(warren.run("uninstall", "payara", server.home())).contains("Removed the adapter");
    assertThat(warren.run("uninstall", "payara", server.home())).contains("Nothing to change");

    assertThat(server.asadmin("list-domains")).contains("domain1 not running");
    assertThat(domainXml()).content().doesNotContain("\"warren\"", "WarrenPool", "eis/warren");
    assertOrdersQueueIsKept();
  }
}
