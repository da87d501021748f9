package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.codec.Method.CHANNEL_OPEN;
import static io.warren.broker.amqp.codec.Method.CONNECTION_BLOCKED;
import static io.warren.broker.amqp.codec.Method.CONNECTION_CLOSE;
import static io.warren.broker.amqp.codec.Method.CONNECTION_CLOSE_OK;
import static io.warren.broker.amqp.codec.Method.CONNECTION_OPEN_OK;
import static io.warren.broker.amqp.codec.Method.CONNECTION_UNBLOCKED;
import static io.warren.broker.amqp.codec.Method.CONNECTION_UPDATE_SECRET;
import static io.warren.broker.amqp.codec.Method.CONNECTION_UPDATE_SECRET_OK;
import static io.warren.broker.error.ReplyCode.CHANNEL_ERROR;
import static io.warren.broker.error.ReplyCode.COMMAND_INVALID;
import static io.warren.broker.error.ReplyCode.CONNECTION_FORCED;
import static io.warren.broker.error.ReplyCode.INTERNAL_ERROR;
import static io.warren.broker.error.ReplyCode.NOT_ALLOWED;
import static io.warren.broker.error.ReplyCode.UNEXPECTED_FRAME;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import io.warren.broker.amqp.codec.Arguments;
import io.warren.broker.amqp.codec.FrameHandler;
import io.warren.broker.amqp.codec.FrameReader;
import io.warren.broker.amqp.codec.FrameWriter;
import io.warren.broker.amqp.codec.Memory;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.error.BrokerException;
import io.warren.broker.security.Tls;
import io.warren.broker.session.Access;
import io.warren.broker.session.Client;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One client's connection, from its first byte until its socket has closed. */
final class AmqpConnection extends ChannelInboundHandlerAdapter implements FrameHandler {
  private static final System.Logger LOG = System.getLogger(AmqpServer.class.getName());

  /** How long a client has to read our last frame and agree to close. */
  private static final Duration LINGER = Duration.ofSeconds(3);

  private enum State {
    OPENING,
    OPEN,
    /** It holds nothing in the engine any more. Its last frame waits for the disk. */
    CLOSING,
    /** Its last frame is written. */
    CLOSED
  }

  private final AmqpServer server;
  private final SocketChannel socket;
  private final Inbox inbox;
  private final Outbox outbox;
  private final FrameReader reader;
  private final Handshake handshake;
  private final Heartbeats heartbeats;
  private final Channels channels;
  private final Countdown deadline;
  private final List<Confirms> unendedBatches = new ArrayList<>();

  private State state = State.OPENING;
  private @Nullable Client client;
  private boolean blocked;
  private int resumptions;

  AmqpConnection(AmqpServer server, SocketChannel socket, Tls.@Nullable Link tls) {
    this.server = server;
    this.socket = socket;
    this.inbox = new Inbox(socket, this, server.inbound());
    this.outbox = new Outbox(socket, this, server.outbound());
    this.reader = new FrameReader(this, Limits.FRAME_MAX_BEFORE_LOGIN, inbox.memory());
    this.handshake = new Handshake(server, this, socket, tls, outbox.writer());
    this.heartbeats = new Heartbeats(socket.eventLoop(), inbox, outbox);
    this.channels = new Channels(server, this);
    this.deadline = new Countdown(socket.eventLoop(), this::deadlinePassed);
    if (!server.limits().handshake().isZero()) {
      deadline.set(server.limits().handshake());
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    inbox.accept((ByteBuf) bytes);
  }

  /** Handles all of the input, or returns false where it has to wait. */
  boolean read(ByteBuf in) {
    if (!handshake.hasBegun() && (!isOpening() || !handshake.readProtocolHeader(in))) {
      release();
      sayLast(outbox::closeWhenSent);
      return true;
    }
    while (true) {
      try {
        return readFrames(in);
      } catch (BrokerException e) {
        fail(e);
      } catch (RuntimeException e) {
        LOG.log(Level.ERROR, "Failed to serve AMQP connection " + name(), e);
        fail(INTERNAL_ERROR.because(e.toString()));
      }
    }
  }

  private boolean readFrames(ByteBuf in) {
    if (isOpening() && inbox.received() > Limits.BYTES_BEFORE_OPEN) {
      throw NOT_ALLOWED.because("over " + Limits.BYTES_BEFORE_OPEN + " bytes came before login");
    }
    boolean done = reader.read(in);
    for (int i = 0; i < unendedBatches.size(); i++) {
      unendedBatches.get(i).endBatch();
    }
    unendedBatches.clear();
    return done;
  }

  /** Ends this batch of confirms when the input that is being handled runs out. */
  void confirmAfterRead(Confirms confirms) {
    unendedBatches.add(confirms);
  }

  /** Something that the connection waited for, to read or to deliver, may have come. */
  void resume() {
    inbox.resume();
    channels.resume(resumptions++);
  }

  @Override
  public boolean method(int channel, Method method, Arguments in) {
    if (isOpen() && channel != 0 && method != CHANNEL_OPEN && !method.isConnectionLevel()) {
      return channels.method(channel, method, in);
    }
    try {
      if (isOpen() || isOpening()) {
        return outbox.hasRoomForReply() && ownMethod(channel, method, in);
      }
      if (method == CONNECTION_CLOSE || method == CONNECTION_CLOSE_OK) {
        agreeToClose(method);
      }
    } catch (BrokerException e) {
      fail(e, method);
    }
    return true;
  }

  private boolean ownMethod(int channel, Method method, Arguments in) {
    if (method.isConnectionLevel() != (channel == 0)) {
      throw (channel == 0 ? CHANNEL_ERROR : COMMAND_INVALID)
          .because(method + " does not belong on channel " + channel);
    } else if (method == CONNECTION_CLOSE) {
      release();
      whenDurable(() -> agreeToClose(method));
    } else if (isOpening()) {
      return handshake.method(method, in);
    } else if (method == CHANNEL_OPEN) {
      channels.open(channel, requireNonNull(client), handshake.channelMax());
    } else if (method == CONNECTION_UPDATE_SECRET) {
      outbox.reply(() -> outbox.writer().method(0, CONNECTION_UPDATE_SECRET_OK).end());
    } else {
      throw COMMAND_INVALID.because("a client may not send " + method + " here");
    }
    return true;
  }

  @Override
  public void contentHeader(int channel, Arguments header) {
    if (isOpen() || isOpening()) {
      channels.contentHeader(channel, header);
    }
  }

  @Override
  public boolean bodyBytes(int channel, ByteBuf in, int count) {
    if (isOpen() || isOpening()) {
      return channels.bodyBytes(channel, in, count);
    }
    in.skipBytes(count);
    return true;
  }

  @Override
  public void bodyFrameEnd(int channel) {
    if (isOpen() || isOpening()) {
      channels.bodyFrameEnd(channel);
    }
  }

  @Override
  public void heartbeat(int channel) {
    if (channel != 0) {
      throw UNEXPECTED_FRAME.because("heartbeat on channel " + channel);
    }
  }

  void tune(int frameMax, int heartbeatSeconds) {
    reader.frameMax(frameMax);
    outbox.writer().frameMax(frameMax);
    heartbeats.start(heartbeatSeconds);
  }

  void open(String virtualHost, Access access) {
    server.checkRoomForConnection();
    client =
        server
            .gateway()
            .connect(virtualHost, access, cause -> socket.eventLoop().execute(() -> fail(cause)));
    state = State.OPEN;
    deadline.cancel();
    server.opened(this);
    outbox.writer().method(0, CONNECTION_OPEN_OK).shortString("").end();
  }

  /** Tells the client, if that is news and it understands, whether it waits for disk space. */
  void tellBlocked(boolean now) {
    if (now != blocked && understands("connection.blocked")) {
      if (now) {
        outbox.writer().method(0, CONNECTION_BLOCKED).shortString("low on disk").end();
      } else {
        outbox.writer().method(0, CONNECTION_UNBLOCKED).end();
      }
    }
    blocked = now;
  }

  void fail(BrokerException cause) {
    fail(cause, null);
  }

  /** Closes the connection for an error in a method, or in none, after the replies it is owed. */
  void fail(BrokerException cause, @Nullable Method culprit) {
    if (isOpen() || isOpening()) {
      log(
          cause.code() == CONNECTION_FORCED ? Level.INFO : Level.WARNING,
          cause.code() + " - " + cause.reason());
      release();
      whenDurable(() -> sendClose(cause, culprit));
    }
  }

  /** Like {@link #fail}, for a client that is not expected to answer. */
  void abandon(BrokerException cause) {
    fail(cause);
    whenDurable(outbox::closeWhenSent);
  }

  /** Closes the connection now, since the engine has stopped and will call nothing back. */
  void abort(BrokerException cause) {
    release();
    sendClose(cause, null);
  }

  private void sendClose(BrokerException cause, @Nullable Method culprit) {
    sayLast(
        () -> {
          if (handshake.hasBegun()) {
            endClose(outbox.writer().method(0, CONNECTION_CLOSE), cause, culprit);
          } else {
            outbox.closeWhenSent();
          }
        });
  }

  /** Writes the fields that connection.close and channel.close share. */
  static void endClose(FrameWriter out, BrokerException cause, @Nullable Method culprit) {
    out.uint16(cause.code().number())
        .replyText(String.valueOf(cause.getMessage()))
        .uint16(culprit == null ? 0 : culprit.classId())
        .uint16(culprit == null ? 0 : culprit.methodId())
        .end();
  }

  private void whenDurable(Runnable action) {
    if (client == null) {
      action.run();
    } else {
      server.gateway().whenDurable(action);
    }
  }

  private void sayLast(Runnable frames) {
    if (state != State.CLOSED) {
      state = State.CLOSED;
      frames.run();
      deadline.set(LINGER);
      outbox.announceRoom(); // Input that waited is now discarded, in search of close-ok.
    }
  }

  private void agreeToClose(Method received) {
    sayLast(() -> {});
    if (!outbox.isClosing()) {
      if (received == CONNECTION_CLOSE) {
        outbox.writer().method(0, CONNECTION_CLOSE_OK).end();
      }
      outbox.closeWhenSent();
    }
  }

  private void deadlinePassed() {
    if (isOpening()) {
      abandon(CONNECTION_FORCED.because("the handshake was not finished in time"));
    } else {
      socket.close();
    }
  }

  /** Closes the socket without a word to the client. */
  void drop(String reason) {
    log(Level.WARNING, reason);
    release();
    socket.close();
  }

  /** Gives up everything that the connection holds in the engine. */
  private void release() {
    if (!isOpen() && !isOpening()) {
      return;
    }
    state = State.CLOSING;
    deadline.cancel();
    heartbeats.stop();
    server.closing(this);
    try {
      channels.releaseAll();
      if (client != null) {
        client.close();
      }
    } catch (RuntimeException e) {
      LOG.log(Level.WARNING, "Failed to clean up after AMQP connection " + name(), e);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    release();
    state = State.CLOSED;
    deadline.cancel();
    inbox.close();
    outbox.close();
    server.closed(this);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause.getCause() instanceof SSLException tls) {
      drop("TLS failed: " + tls.getMessage());
      return;
    }
    Level level = cause instanceof IOException ? Level.DEBUG : Level.WARNING;
    LOG.log(level, "Lost AMQP connection " + name(), cause);
    socket.close();
  }

  private void log(Level level, String reason) {
    // A reason quotes names that the client chose, which must not forge lines in a log.
    String printable = reason.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
    LOG.log(level, "Closing AMQP connection " + name() + ": " + printable);
  }

  boolean isOpening() {
    return state == State.OPENING;
  }

  boolean isOpen() {
    return state == State.OPEN;
  }

  boolean understands(String capability) {
    return handshake.understands(capability);
  }

  String name() {
    return handshake.name();
  }

  Outbox outbox() {
    return outbox;
  }

  Memory memory() {
    return inbox.memory();
  }

  Channels channels() {
    return channels;
  }

  ConnectionStatus status() {
    return handshake.status(blocked, inbox.received(), outbox.sent(), channels.status());
  }
}
