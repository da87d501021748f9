package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.codec.Method.CONNECTION_OPEN;
import static io.warren.broker.amqp.codec.Method.CONNECTION_START;
import static io.warren.broker.amqp.codec.Method.CONNECTION_START_OK;
import static io.warren.broker.amqp.codec.Method.CONNECTION_TUNE;
import static io.warren.broker.amqp.codec.Method.CONNECTION_TUNE_OK;
import static io.warren.broker.error.ReplyCode.COMMAND_INVALID;
import static io.warren.broker.error.ReplyCode.INTERNAL_ERROR;
import static io.warren.broker.error.ReplyCode.NOT_ALLOWED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.NetUtil;
import io.warren.broker.amqp.codec.Arguments;
import io.warren.broker.amqp.codec.FrameWriter;
import io.warren.broker.amqp.codec.Frames;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.error.BrokerException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.FieldValue;
import io.warren.broker.security.Tls;
import io.warren.broker.session.Access;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The steps from a client's first byte to its choice of virtual host, and what they settled. */
final class Handshake {
  private final AmqpServer server;
  private final AmqpConnection connection;
  private final FrameWriter out;
  private final Tls.@Nullable Link tls;
  private final InetSocketAddress peer;
  private final InetSocketAddress local;
  private final Instant connectedAt = Instant.now();

  private int headerBytes;

  /** Null while the credentials are being checked. */
  private @Nullable Method expected = CONNECTION_START_OK;

  private FieldTable clientProperties = FieldTable.EMPTY;
  private String mechanism = "";
  private @Nullable Access access;
  private int channelMax;
  private int frameMax;
  private int heartbeatSeconds;
  private String virtualHost = "";

  Handshake(
      AmqpServer server,
      AmqpConnection connection,
      SocketChannel socket,
      Tls.@Nullable Link tls,
      FrameWriter out) {
    this.tls = tls;
    this.server = server;
    this.connection = connection;
    this.out = out;
    this.peer = socket.remoteAddress();
    this.local = socket.localAddress();
  }

  /** Reads what has come of the protocol header, and returns false if it is not ours. */
  boolean readProtocolHeader(ByteBuf in) {
    while (headerBytes < Long.BYTES && in.isReadable()) {
      headerBytes++;
      if (in.readByte() != (byte) (Frames.PROTOCOL_HEADER >>> (8 * (Long.BYTES - headerBytes)))) {
        headerBytes = 0;
        out.protocolHeader();
        return false;
      }
      if (hasBegun()) {
        out.method(0, CONNECTION_START)
            .octet(0)
            .octet(9)
            .table(ServerProperties.TABLE)
            .longString(mechanisms().getBytes(UTF_8))
            .longString("en_US".getBytes(UTF_8))
            .end();
      }
    }
    return true;
  }

  /** Whether the peer is known to speak AMQP. */
  boolean hasBegun() {
    return headerBytes == Long.BYTES;
  }

  /** Takes the next step, or returns false if that has to wait for the login. */
  boolean method(Method method, Arguments in) {
    if (expected == null) {
      return false;
    } else if (method != expected) {
      throw COMMAND_INVALID.because("expected " + expected + ", got " + method);
    } else if (method == CONNECTION_START_OK) {
      logIn(in);
    } else if (method == CONNECTION_TUNE_OK) {
      tune(in);
    } else {
      virtualHost = in.shortString();
      connection.open(virtualHost, requireNonNull(access));
    }
    return true;
  }

  private void logIn(Arguments in) {
    clientProperties = in.table();
    mechanism = in.shortString();
    CompletionStage<Access> login = authenticate(in.longString());
    expected = null;
    login.whenCompleteAsync(this::loggedIn, server.gateway().executor());
  }

  private CompletionStage<Access> authenticate(byte[] response) {
    String certified = certifiedUser();
    if (certified != null && mechanism.equals("EXTERNAL")) {
      return server.authenticator().logInCertified(certified, peer.getAddress());
    }
    Credentials credentials = Credentials.read(mechanism, response);
    return server
        .authenticator()
        .logIn(credentials.user(), credentials.password(), peer.getAddress());
  }

  private String mechanisms() {
    return Credentials.MECHANISMS + (certifiedUser() == null ? "" : " EXTERNAL");
  }

  private @Nullable String certifiedUser() {
    return tls == null ? null : tls.certifiedUser();
  }

  private void loggedIn(@Nullable Access granted, @Nullable Throwable failure) {
    if (!connection.isOpening()) {
      return;
    }
    if (granted == null) {
      refuseLogin(failure instanceof CompletionException ? failure.getCause() : failure);
      return;
    }
    access = granted;
    expected = CONNECTION_TUNE_OK;
    out.method(0, CONNECTION_TUNE)
        .uint16(server.limits().channelsPerConnection())
        .uint32(Limits.FRAME_MAX)
        .uint16(server.limits().heartbeatSeconds())
        .end();
    connection.resume();
  }

  private void refuseLogin(@Nullable Throwable failure) {
    BrokerException cause =
        failure instanceof BrokerException refusal
            ? refusal
                .code()
                .because(refusal.reason() + " (authentication mechanism " + mechanism + ")")
            : INTERNAL_ERROR.because("the credentials could not be checked");
    if (understands("authentication_failure_close")) {
      connection.fail(cause, CONNECTION_START_OK);
    } else {
      connection.drop(cause.reason());
    }
  }

  private void tune(Arguments in) {
    channelMax = agree("channel_max", in.uint16(), 1, server.limits().channelsPerConnection());
    frameMax = agree("frame_max", in.uint32(), Frames.MIN_FRAME_MAX, Limits.FRAME_MAX);
    heartbeatSeconds = in.uint16();
    expected = CONNECTION_OPEN;
    connection.tune(frameMax, heartbeatSeconds);
  }

  private static int agree(String name, long wanted, int min, int max) {
    if (wanted == 0) {
      return max; // The client has no limit of its own.
    }
    if (wanted < min || wanted > max) {
      throw NOT_ALLOWED.because(
          "negotiated %s = %d is not from %d to %d".formatted(name, wanted, min, max));
    }
    return (int) wanted;
  }

  Access access() {
    return requireNonNull(access);
  }

  String virtualHost() {
    return virtualHost;
  }

  int channelMax() {
    return channelMax;
  }

  /** Whether the client has declared a capability. */
  boolean understands(String capability) {
    FieldValue field = clientProperties.get("capabilities");
    FieldTable capabilities = field == null ? null : field.asTable();
    return capabilities != null && FieldValue.of(true).equals(capabilities.get(capability));
  }

  String name() {
    return text(peer) + " -> " + text(local);
  }

  private static String text(InetSocketAddress address) {
    return NetUtil.toSocketAddressString(
        NetUtil.toAddressString(address.getAddress()), address.getPort());
  }

  ConnectionStatus status(boolean blocked, long received, long sent, List<ChannelStatus> channels) {
    return new ConnectionStatus(
        name(),
        peer,
        local,
        tls == null ? null : tls.session(),
        requireNonNull(access).user(),
        mechanism,
        virtualHost,
        clientProperties,
        connectedAt,
        heartbeatSeconds,
        frameMax,
        channelMax,
        blocked,
        received,
        sent,
        channels);
  }
}
