package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import io.warren.broker.amqp.WireClient;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.settings.Setting;
import io.warren.broker.settings.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged jar as users do. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeIT {
  private static final String READY = "Warren is ready at ";

  @TempDir Path directory;
  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void endProcesses() throws Exception {
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
  }

  private Process serve(Map<String, String> environment, String... flags) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder =
        new ProcessBuilder(java, "-Xmx64m", "-XX:TieredStopAtLevel=1", "-Dwarren.http-port=0");
    builder.command().addAll(List.of("-jar", "target/warren.jar", "serve", "--port", "0"));
    builder.command().addAll(List.of(flags));
    builder.environment().put("WARREN_DATA_DIR", directory.toString());
    builder.environment().putAll(environment);
    processes.add(builder.redirectErrorStream(true).start());
    return processes.get(processes.size() - 1);
  }

  private static int portOf(Process process) throws IOException {
    BufferedReader output = process.inputReader(UTF_8);
    StringBuilder before = new StringBuilder();
    for (String line; (line = output.readLine()) != null; before.append(line).append('\n')) {
      if (line.startsWith(READY)) {
        return URI.create(line.substring(READY.length())).getPort();
      }
    }
    throw new AssertionError("The broker did not start:\n" + before);
  }

  private static String outputOf(Process process, int exitCode) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(exitCode);
    return output;
  }

  private static byte[] numbered(int number) {
    return Integer.toString(number).getBytes(UTF_8);
  }

  @Test
  void keepsWhatItConfirmedOrCommittedThroughAKill() throws Exception {
    Process first = serve(Map.of());
    int port = portOf(first);
    long confirmed = 0;
    try (WireClient publisher = WireClient.open(port).selectConfirms();
        WireClient transactor = WireClient.open(port)) {
      transactor.declare("tx", false, true).send(1, Method.TX_SELECT).publish("tx", numbered(1));
      transactor.send(1, Method.TX_COMMIT).publish("tx", numbered(2));
      transactor.expect(AMQP.Tx.SelectOk.class);
      transactor.expect(AMQP.Tx.CommitOk.class);
      publisher.declare("q", false, true);
      for (int i = 1; i <= 20_000; i++) {
        publisher.publish("q", numbered(i));
      }
      while (confirmed < 5000) {
        confirmed = publisher.expect(AMQP.Basic.Ack.class).getDeliveryTag();
      }

      first.destroyForcibly().waitFor();
    }

    try (WireClient client = WireClient.open(portOf(serve(Map.of())))) {
      assertThat(client.get("tx").next().getContentBody()).isEqualTo(numbered(1));
      client.get("tx").expect(AMQP.Basic.GetEmpty.class);
      client.consume("q", true).expect(AMQP.Basic.ConsumeOk.class);
      for (int i = 1; i <= confirmed; i++) {
        assertThat(client.next().getContentBody()).isEqualTo(numbered(i));
      }
    }
  }

  @Test
  void turnsAwayASecondBrokerAndEndsPolitely() throws Exception {
    Process first = serve(Map.of());
    try (WireClient client = WireClient.open(portOf(first))) {
      assertThat(outputOf(serve(Map.of(), "--data-dir", directory.toString()), 1))
          .contains(directory.toString(), "locked by a broker in another process")
          .doesNotContain("\tat ");

      first.toHandle().destroy();

      client.expectClose(320);
    }
  }

  @Test
  void explainsItsFlagsAndNamesMistakes() throws Exception {
    assertThat(outputOf(serve(Map.of(), "--help"), 0))
        .contains(Settings.ALL.stream().map(Setting::name).toList());
    assertThat(outputOf(serve(Map.of(), "--data-dri", "x"), 2))
        .contains("--data-dri", "--data-dir");
    assertThat(outputOf(serve(Map.of(), "--heartbeat", "soon"), 2)).contains("'soon'", "heartbeat");
    assertThat(outputOf(serve(Map.of("WARREN_DATADIR", "x")), 2))
        .contains("Did you mean WARREN_DATA_DIR?");
  }
}
