package io.warren.broker.management.api;

import io.warren.broker.amqp.server.ChannelStatus;
import io.warren.broker.amqp.server.ConnectionStatus;
import io.warren.broker.management.ChannelReport;
import io.warren.broker.management.ConsumerReport;
import io.warren.broker.management.Node;
import io.warren.broker.management.json.Fields;
import io.warren.broker.message.FieldValue;
import io.warren.broker.session.Subscription;
import java.util.List;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** The JSON of connections, channels and consumers. */
final class ClientJson {
  private ClientJson() {}

  static Fields connection(ConnectionStatus connection, Rates rates) {
    SSLSession tls = connection.tls();
    FieldValue givenName = connection.clientProperties().get("connection_name");
    return peer(connection.name(), connection)
        .andAll(owner(connection))
        .and("type", "network")
        .and("protocol", "AMQP 0-9-1")
        .and("host", connection.local().getAddress().getHostAddress())
        .and("port", connection.local().getPort())
        .and("user_provided_name", givenName == null ? null : givenName.asString())
        .and("auth_mechanism", connection.mechanism())
        .and("client_properties", connection.clientProperties())
        .and("connected_at", connection.connectedAt().toEpochMilli())
        .and("timeout", connection.heartbeatSeconds())
        .and("frame_max", connection.frameMax())
        .and("channel_max", connection.channelMax())
        .and("channels", connection.channels().size())
        .and("ssl", tls != null)
        .and("ssl_protocol", tls == null ? null : tls.getProtocol())
        .and("ssl_cipher", tls == null ? null : tls.getCipherSuite())
        .and("peer_cert_subject", tls == null ? null : subject(tls))
        .andAll(
            rates.ofCounters(
                List.of("connection", connection.name()),
                Fields.of("recv_oct", connection.bytesReceived())
                    .and("send_oct", connection.bytesSent())));
  }

  private static @Nullable String subject(SSLSession tls) {
    try {
      return tls.getPeerPrincipal().getName();
    } catch (SSLPeerUnverifiedException noCertificate) {
      return null;
    }
  }

  static Fields channel(ChannelReport channel, Rates rates) {
    ChannelStatus status = channel.status();
    return Fields.of("name", channel.name())
        .andAll(owner(channel.connection()))
        .and("number", status.number())
        .and("connection_details", peer(channel.connection().name(), channel.connection()))
        .and("confirm", status.confirming())
        .and("transactional", status.transactional())
        .and("prefetch_count", status.prefetchPerConsumer())
        .and("global_prefetch_count", status.prefetchPerChannel())
        .and("consumer_count", channel.load().consumers())
        .and("messages_unacknowledged", channel.load().unsettled())
        .and("messages_unconfirmed", status.unconfirmed())
        .and(
            "message_stats",
            rates.ofCounters(
                List.of("channel", channel.name()),
                Fields.of("publish", status.published())
                    .and("deliver_get", status.delivered())
                    .and("return_unroutable", status.returned())));
  }

  static Fields consumer(ConsumerReport consumer) {
    Subscription subscription = consumer.subscription();
    ChannelReport channel = consumer.channel();
    return Fields.of("consumer_tag", subscription.tag())
        .and("queue", Fields.of("name", subscription.queue()).and("vhost", consumer.virtualHost()))
        .and("arguments", subscription.arguments())
        .and("ack_required", !subscription.autoAck())
        .and("exclusive", subscription.exclusive())
        .and("prefetch_count", consumer.prefetch())
        .and("messages_unacknowledged", consumer.unacknowledged())
        .and("active", consumer.active())
        .and("activity_status", consumer.active() ? "up" : "waiting")
        .and("embedded", channel == null)
        .and("channel_details", channel == null ? new Fields() : details(channel));
  }

  private static Fields details(ChannelReport channel) {
    return peer(channel.name(), channel.connection())
        .and("connection_name", channel.connection().name())
        .and("node", Node.NAME)
        .and("number", channel.status().number())
        .and("user", channel.connection().user());
  }

  private static Fields peer(String name, ConnectionStatus connection) {
    return Fields.of("name", name)
        .and("peer_host", connection.peer().getAddress().getHostAddress())
        .and("peer_port", connection.peer().getPort());
  }

  private static Fields owner(ConnectionStatus connection) {
    return Fields.of("node", Node.NAME)
        .and("vhost", connection.virtualHost())
        .and("user", connection.user())
        .and("state", connection.blocked() ? "blocked" : "running");
  }
}
