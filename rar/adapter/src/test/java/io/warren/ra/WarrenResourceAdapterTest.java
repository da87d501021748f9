package io.warren.ra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpException;
import io.warren.api.AmqpMessage;
import io.warren.broker.settings.Settings;
import jakarta.resource.spi.ManagedConnection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarrenResourceAdapterTest extends ContainerTest {
  @Test
  void adaptersShareABrokerUntilTheLastStops() throws Exception {
    WarrenResourceAdapter unconfigured = new WarrenResourceAdapter();
    try (Container second = new Container(directory)) {
      unconfigured.start(container.context());
      assertThat(second.adapter.broker()).isSameAs(container.adapter.broker());
      assertThat(unconfigured.broker()).isSameAs(container.adapter.broker());

      container.close();
      container.close();
      unconfigured.stop();
      second.fill("q", "still running");
    }
    container = new Container(directory);
    assertThat(container.drain("q")).containsExactly("still running");
  }

  @Test
  void refusesSettingsThatTheRunningBrokerDoesNotHave() {
    assertThatThrownBy(() -> new Container(directory, "heartbeat=5s"))
        .hasMessageContaining("running already, with another value for heartbeat");
  }

  @Test
  void takesAnySettingOnLinesOrBetweenSemicolons() throws Exception {
    restartWith("\r\n max-channels = 7 \r\n\r\nheartbeat=5s;");

    Settings settings = container.adapter.broker().settings();
    assertThat(settings.get(Settings.MAX_CHANNELS)).isEqualTo(7);
    assertThat(settings.get(Settings.HEARTBEAT)).hasSeconds(5);
  }

  @ParameterizedTest
  @CsvSource({
    "max-chanels=7, Did you mean max-channels",
    "max-channels=many, Bad value 'many'",
    "max-channels, name=value pairs",
    "data-dir=elsewhere, data-dir twice"
  })
  void namesAWrongSetting(String settings, String complaint) {
    assertThatThrownBy(() -> new Container(directory.resolve("other"), settings))
        .hasMessageContaining(complaint);
  }

  @Test
  void stoppingEndsWaitsAndThreadsAndMakesConnectionsStale() throws Exception {
    ManagedConnection managed = container.managedConnection();
    var connection = (AmqpConnection) managed.getConnection(null, null);
    var waiting = CompletableFuture.runAsync(() -> connection.receive("q", PATIENCE));
    eventually().until(() -> container.connect().findQueue("q").orElseThrow().consumers() == 1);

    container.adapter.stop();

    assertThatThrownBy(waiting::join).hasCauseInstanceOf(AmqpException.class);
    assertThatThrownBy(() -> connection.send("q", AmqpMessage.ofText("late")))
        .hasMessageContaining("The broker has stopped");
    assertThat((Set<?>) container.pool.getInvalidConnections(Set.of(managed))).hasSize(1);
    assertThat(container.pool.matchManagedConnections(Set.of(managed), null, null)).isNull();
    eventually()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("warren")));
  }
}
