package io.warren.ra.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.api.AmqpMessage;
import io.warren.broker.Broker;
import io.warren.ra.BeanFactory;
import io.warren.ra.Container;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class RemoteWarrenTest extends RemoteContract {
  private final Broker broker = Broker.startTemporary();

  @Override
  int brokerPort() {
    return broker.port();
  }

  @Override
  void stopBroker() {
    broker.close();
  }

  @Test
  void noBrokerStartsBesideTheAdapter() {
    assertThatThrownBy(container.adapter::broker).hasMessageContaining("remote-addresses");
    assertThat(directory.resolve("first").toFile().list()).containsExactly("remote");
  }

  @Test
  void prefetchIsBoundedInBytesAndUndeployingCountsNoAttempt() throws Exception {
    String kilobyte = "x".repeat(1024);
    container.fill(in, kilobyte, kilobyte, kilobyte, kilobyte, kilobyte);
    BeanFactory starting = BeanFactory.of(message -> {});
    starting.available = false;

    try (var bean = container.deploy(starting, "queue=" + in, "prefetchBytes=2KiB")) {
      eventually().until(() -> starting.refusals.get() > 0);
      assertThat(depth(in)).isEqualTo(3);
    }

    eventually().until(() -> depth(in) == 5);
    assertThat(connection.receive(in, PATIENCE).orElseThrow().redelivered()).isFalse();
  }

  @Test
  void aPublisherCannotForgeTheCountOfFailures() throws Exception {
    List<AmqpMessage> seen = new CopyOnWriteArrayList<>();
    container.deploy(BeanFactory.of(seen::add), "queue=" + in);

    connection.send(in, AmqpMessage.builder().header("x-warren-failures", "many").build());

    eventually().until(() -> seen.size() == 1);
    assertThat(seen.get(0).deliveryCount()).isEqualTo(1);
  }

  @Test
  void anotherWarrenIsNotTakenForTheFirst() throws Exception {
    String both = "remote-addresses=" + network.address() + ",";
    try (Broker other = Broker.startTemporary();
        Container second = new Container(directory.resolve("second"), both + other.uri())) {
      second.fill(in, "x");
      network.down();

      eventually()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> second.fill(in, "y"))
                      .hasMessageContaining("not the Warren that this server has been using"));
    }
  }
}
