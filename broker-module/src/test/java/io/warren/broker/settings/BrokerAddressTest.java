package io.warren.broker.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokerAddressTest {
  @Test
  void laterAddressesTakeTheLoginAndVirtualHostOfTheOneBefore() {
    assertThat(BrokerAddress.parseAll(" amqps://a%40b:p+w%2C:@mq_1/%2Fx ,\r\nAMQP://[::1]:7/\n"))
        .containsExactly(
            new BrokerAddress(true, "mq_1", 5671, "a@b", "p+w,:", "/x"),
            new BrokerAddress(false, "::1", 7, "a@b", "p+w,:", "/x"));
  }

  @Test
  void theDefaultsAreRabbitMqs() {
    assertThat(BrokerAddress.parseAll("amqp://host"))
        .containsExactly(new BrokerAddress(false, "host", 5672, "guest", "guest", "/"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ",",
        "host:5672",
        "http://u:s3cret@host",
        "amqp://u:s3cret@@host",
        "amqp://u:s3cret%@host",
        "amqp://u:s3cret@host:0",
        "amqp://u:s3cret@host?heartbeat=5",
        "amqp://u:s3cret@host,other"
      })
  void aMistakeIsRefusedWithoutShowingThePassword(String text) {
    assertThatThrownBy(() -> Settings.defaults().with(Settings.REMOTE_ADDRESSES, text))
        .hasMessageContaining("remote-addresses")
        .hasMessageNotContaining("s3cret");
  }
}
