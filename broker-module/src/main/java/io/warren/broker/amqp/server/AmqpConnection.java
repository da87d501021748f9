package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.codec.Method.CHANNEL_OPEN;
import static io.warren.broker.amqp.codec.Method.CONNECTION_BLOCKED;
import static io.warren.broker.amqp.codec.Method.CONNECTION_CLOSE;
import static io.warren.broker.amqp.codec.Method.CONNECTION_CLOSE_OK;
import static io.warren.broker.amqp.codec.Method.CONNECTION_OPEN_OK;
import static io.warren.broker.amqp.codec.Method.CONNECTION_UNBLOCKED;
import static io.warren.broker.amqp.codec.Method.CONNECTION_UPDATE_SECRET;
import static io.warren.broker.amqp.codec.Method.CONNECTION_UPDATE_SECRET_OK;
import static io.warren.broker.amqp.server.AmqpServer.LOG;
import static io.warren.broker.error.ReplyCode.CHANNEL_ERROR;
import static io.warren.broker.error.ReplyCode.COMMAND_INVALID;
import static io.warren.broker.error.ReplyCode.CONNECTION_FORCED;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.socket.SocketChannel;
import io.warren.broker.amqp.codec.Arguments;
import io.warren.broker.amqp.codec.FrameWriter;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.error.BrokerException;
import io.warren.broker.security.Tls;
import io.warren.broker.session.Access;
import io.warren.broker.session.Client;
import java.lang.System.Logger.Level;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One client's connection, from its first byte until its socket has closed. */
final class AmqpConnection {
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
  private final Handshake handshake;
  private final Heartbeats heartbeats;
  private final Channels channels;
  private final Countdown deadline;

  private State state = State.OPENING;
  private @Nullable Client client;
  private boolean blocked;

  AmqpConnection(AmqpServer server, SocketChannel socket, Tls.@Nullable Link tls) {
    this.server = server;
    this.socket = socket;
    this.channels = new Channels(server, this);
    this.inbox = new Inbox(socket, this, server, channels);
    this.outbox = new Outbox(socket, this, server.outbound());
    this.handshake = new Handshake(server, this, socket, tls, outbox.writer());
    this.heartbeats = new Heartbeats(socket.eventLoop(), inbox, outbox);
    this.deadline = new Countdown(socket.eventLoop(), this::deadlinePassed);
    socket
        .config()
        .setRecvByteBufAllocator(new ReadBuffers(server.readBuffer(), tls != null, inbox));
    socket.pipeline().addLast(inbox);
    if (!server.limits().handshake().isZero()) {
      deadline.set(server.limits().handshake());
    }
  }

  /** Reads the protocol header if that is due, and returns whether frames may follow. */
  boolean greet(ByteBuf in) {
    if (handshake.hasBegun() || (isOpening() && handshake.readProtocolHeader(in))) {
      return true;
    }
    release();
    sayLast(outbox::closeWhenSent);
    return false;
  }

  /** Something that the connection waited for, to read or to deliver, may have come. */
  void resume() {
    inbox.resume();
    channels.resume();
  }

  /** Handles a method that is not for an open channel, or returns false if it has to wait. */
  boolean method(int channel, Method method, Arguments in) {
    try {
      if (!isEnding()) {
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

  void tune(int frameMax, int heartbeatSeconds) {
    inbox.frameMax(frameMax);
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
    if (!isEnding()) {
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
    if (isEnding()) {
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

  void socketClosed() {
    release();
    state = State.CLOSED;
    deadline.cancel();
    outbox.close();
    server.closed(this);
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

  boolean isEnding() {
    return !isOpen() && !isOpening();
  }

  boolean understands(String capability) {
    return handshake.understands(capability);
  }

  String name() {
    return handshake.name();
  }

  Handshake handshake() {
    return handshake;
  }

  Outbox outbox() {
    return outbox;
  }

  Inbox inbox() {
    return inbox;
  }

  Channels channels() {
    return channels;
  }

  ConnectionStatus status() {
    return handshake.status(blocked, inbox.received(), outbox.sent(), channels.status());
  }
}
