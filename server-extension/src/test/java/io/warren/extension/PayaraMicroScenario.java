package io.warren.extension;

import static org.assertj.core.api.Assertions.assertThat;

import io.warren.harness.ChildProcess;
import io.warren.harness.PayaraMicro;
import io.warren.harness.ServerKind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

abstract class PayaraMicroScenario extends Scenario<PayaraMicro> {
  private ChildProcess launched;
  private int launches;

  @Override
  PayaraMicro create(Path directory) throws Exception {
    return new PayaraMicro(directory);
  }

  @Override
  Path dataDirectory() {
    return server.root().resolve("warren");
  }

  /** With the same --deploy each time, which without the launcher would race recovery. */
  @Override
  void start() throws Exception {
    List<String> command =
        List.of(
            "env",
            "JAVA_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
            "WARREN_PORT=0",
            "WARREN_HTTP_PORT=0",
            server.root().resolve("start").toString(),
            "--deploy",
            shop.toString(),
            "--port",
            String.valueOf(server.httpPort()),
            "--prebootcommandfile",
            server.directory().resolve("preboot.txt").toString(),
            "--noHazelcast",
            "--disablePhoneHome",
            traced.toString());
    launched = ChildProcess.start(server.directory().resolve(++launches + ".log"), command);
    launched.awaitLog("Payara Micro .* ready in ");
    eventually(() -> server.get("/shop/journal"));
    eventually(() -> server.get("/traced/journal"));
  }

  @Override
  ChildProcess process() {
    return launched;
  }

  @AfterAll
  void kill() {
    if (launched != null) {
      launched.close();
    }
  }

  private Object[] command(String verb) throws Exception {
    return new Object[] {
      verb, "payara-micro", ServerKind.PAYARA.distribution(), "--root", server.root()
    };
  }

  @Test
  @Order(1)
  void leavesNothingBehindWhenTheAdapterDoesNotDeploy() throws Exception {
    try (Unpacked broken = Unpacked.outsideTheCheckout()) {
      Files.writeString(broken.home().resolve("warren.rar"), "not an archive");
      assertThat(broken.runToFailure(command("install"))).contains("did not add the adapter");
    }
    assertThat(server.root()).doesNotExist();
  }

  @Test
  @Order(10)
  void installsOnce() throws Exception {
    assertThat(warren.run(command("install")))
        .contains("Added the XA pool", "automatic transaction recovery", "Wrote the launcher");
    assertThat(warren.run(command("install"))).contains("Nothing to change");
    start();
  }

  @Test
  @Order(30)
  void reportsReadiness() throws Exception {
    assertThat(server.get("/health/ready")).contains("\"name\":\"warren\",\"status\":\"UP\"");
  }

  @Test
  @Order(31)
  void carriesTheTraceToTheBean() throws Exception {
    assertTraceReachesTheBean();
  }

  @Test
  @Order(32)
  void refusesToChangeARunningServer() throws Exception {
    assertThat(warren.runToFailure(command("uninstall"))).contains("stop it first");
  }

  @Test
  @Order(61)
  void upgradesTheAdapterAndKeepsTheApplications() throws Exception {
    launched.stop();
    warren.pretendToBeNewer();
    assertThat(warren.run(command("install"))).contains("Replaced the adapter");
    start();
    server.post("/shop/orders", "upgraded");
    awaitJournal("upgraded");
  }

  @Test
  @Order(70)
  void uninstallsAndKeepsTheData() throws Exception {
    launched.stop();
    assertThat(warren.run(command("uninstall"))).contains("Removed the adapter");
    assertThat(warren.run(command("uninstall"))).contains("Nothing to change");

    assertThat(server.root().resolve("config/domain.xml"))
        .content()
        .contains("name=\"shop\"")
        .doesNotContain("\"warren\"", "WarrenPool", "eis/warren");
    assertThat(server.root().resolve("start")).doesNotExist();
    assertOrdersQueueIsKept();
  }
}
