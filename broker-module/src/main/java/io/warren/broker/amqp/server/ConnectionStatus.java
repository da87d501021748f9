package io.warren.broker.amqp.server;

import io.warren.broker.message.FieldTable;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * A connection at one moment.
 *
 * @param name as RabbitMQ spells it: {@code 127.0.0.1:40000 -> 127.0.0.1:5672}
 * @param blocked whether it has a publish waiting for disk space
 */
public record ConnectionStatus(
    String name,
    InetSocketAddress peer,
    InetSocketAddress local,
    @Nullable SSLSession tls,
    String user,
    String mechanism,
    String virtualHost,
    FieldTable clientProperties,
    Instant connectedAt,
    int heartbeatSeconds,
    int frameMax,
    int channelMax,
    boolean blocked,
    long bytesReceived,
    long bytesSent,
    List<ChannelStatus> channels) {}
