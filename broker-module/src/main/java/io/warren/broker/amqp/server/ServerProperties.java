package io.warren.broker.amqp.server;

import io.warren.broker.message.FieldTable;
import io.warren.broker.settings.Version;
import java.util.List;

/** How the server introduces itself in connection.start. */
final class ServerProperties {
  private static final List<String> CAPABILITIES =
      List.of(
          "publisher_confirms",
          "exchange_exchange_bindings",
          "basic.nack",
          "consumer_cancel_notify",
          "connection.blocked",
          "consumer_priorities",
          "authentication_failure_close",
          "per_consumer_qos",
          "direct_reply_to",
          Extension.CAPABILITY);

  static final FieldTable TABLE =
      FieldTable.EMPTY
          .with("product", "Warren")
          .with("version", Version.RABBITMQ)
          .with("warren_version", Version.WARREN)
          .with("platform", "Java")
          .with("cluster_name", "warren")
          .with("capabilities", capabilities());

  private ServerProperties() {}

  private static FieldTable capabilities() {
    FieldTable table = FieldTable.EMPTY;
    for (String capability : CAPABILITIES) {
      table = table.with(capability, true);
    }
    return table;
  }
}
