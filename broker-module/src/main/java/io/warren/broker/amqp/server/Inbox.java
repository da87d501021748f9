package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.server.AmqpServer.LOG;
import static io.warren.broker.error.ReplyCode.INTERNAL_ERROR;
import static io.warren.broker.error.ReplyCode.NOT_ALLOWED;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.warren.broker.amqp.codec.FrameReader;
import io.warren.broker.amqp.codec.Memory;
import io.warren.broker.error.BrokerException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Queue;

/** A socket's input. When a frame has to wait, it keeps the rest and stops reading. */
final class Inbox extends ChannelInboundHandlerAdapter {
  private final Channel socket;
  private final AmqpConnection connection;
  private final Channels channels;
  private final InboundBudget.Account account;
  private final FrameReader reader;
  private final TimeSlices slices;

  /** Not empty exactly while reading is paused. */
  private final Queue<ByteBuf> kept = new ArrayDeque<>(1);

  private long received;
  private boolean inLine;

  Inbox(Channel socket, AmqpConnection connection, AmqpServer server, Channels channels) {
    this.socket = socket;
    this.connection = connection;
    this.channels = channels;
    this.account = server.inbound().new Account(this);
    this.reader = new FrameReader(channels, Limits.FRAME_MAX_BEFORE_LOGIN, account);
    this.slices = server.slices();
  }

  Memory memory() {
    return account;
  }

  void frameMax(int bytes) {
    reader.frameMax(bytes);
  }

  long received() {
    return received;
  }

  boolean isPaused() {
    return !kept.isEmpty();
  }

  /** Whether there is memory to keep a large read, should it have to wait. */
  boolean mayReadMuch() {
    return connection.isOpen() && !account.isShort();
  }

  /** Whether one more method may be handled. If not, it is offered again later. */
  boolean hasTimeLeft() {
    if (slices.hasTimeLeft()) {
      return true;
    }
    standInLine();
    return false;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    ByteBuf in = (ByteBuf) bytes;
    try {
      received += in.readableBytes();
      if (isPaused() || !read(in)) {
        account.keep(in.readableBytes());
        kept.add(Unpooled.copiedBuffer(in));
        socket.config().setAutoRead(false);
      }
    } finally {
      in.release();
    }
  }

  /** Tries again soon, because what a frame waited for may have come. */
  void resume() {
    if (isPaused()) {
      standInLine();
    }
  }

  private void standInLine() {
    if (!inLine) {
      inLine = true;
      slices.join(this);
    }
  }

  /** It is this connection's turn. */
  void readKept() {
    inLine = false;
    for (ByteBuf in = kept.peek(); in != null && read(in); in = kept.peek()) {
      account.release(kept.remove().writerIndex());
      socket.config().setAutoRead(kept.isEmpty());
    }
  }

  /** Handles all of the input, or returns false where it has to wait. */
  private boolean read(ByteBuf in) {
    slices.begin();
    // After an error the rest is still read, in search of close-ok.
    while (connection.greet(in)) {
      try {
        if (connection.isOpening() && received > Limits.BYTES_BEFORE_OPEN) {
          throw NOT_ALLOWED.because(
              "over " + Limits.BYTES_BEFORE_OPEN + " bytes came before login");
        }
        boolean done = reader.read(in);
        channels.endConfirmBatches();
        return done;
      } catch (BrokerException e) {
        connection.fail(e);
      } catch (RuntimeException e) {
        LOG.log(Level.ERROR, "Failed to serve AMQP connection " + connection.name(), e);
        connection.abandon(INTERNAL_ERROR.because(e.toString()));
        break;
      }
    }
    return true;
  }

  void abandon(BrokerException cause) {
    connection.abandon(cause);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    connection.socketClosed();
    while (!kept.isEmpty()) {
      account.release(kept.remove().writerIndex());
    }
    account.close();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException) {
      LOG.log(Level.DEBUG, "Lost AMQP connection " + connection.name(), cause);
      socket.close();
    } else {
      connection.drop(cause.toString());
    }
  }
}
