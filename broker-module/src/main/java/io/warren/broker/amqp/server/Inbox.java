package io.warren.broker.amqp.server;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.warren.broker.amqp.codec.Memory;
import io.warren.broker.error.BrokerException;
import java.util.ArrayDeque;
import java.util.Queue;

/** A socket's input. When the connection has to wait, it keeps the rest and stops reading. */
final class Inbox {
  private static final int SMALL_READ = 4096;
  private static final int LARGE_READ = 256 * 1024;

  private final Channel socket;
  private final AmqpConnection connection;
  private final InboundBudget.Account account;

  /** Not empty exactly while reading is paused. */
  private final Queue<ByteBuf> kept = new ArrayDeque<>(1);

  private long received;

  Inbox(Channel socket, AmqpConnection connection, InboundBudget budget) {
    this.socket = socket;
    this.connection = connection;
    this.account = budget.new Account(this);
    socket.config().setRecvByteBufAllocator(new ReadSize());
  }

  Memory memory() {
    return account;
  }

  long received() {
    return received;
  }

  boolean isPaused() {
    return !kept.isEmpty();
  }

  /** Takes what the socket has read, and releases it. */
  void accept(ByteBuf in) {
    try {
      received += in.readableBytes();
      if (isPaused() || !connection.read(in)) {
        account.keep(in.readableBytes());
        kept.add(Unpooled.copiedBuffer(in));
        socket.config().setAutoRead(false);
      }
    } finally {
      in.release();
    }
  }

  /** Tries again, because what the connection waited for may have come. */
  void resume() {
    for (ByteBuf in = kept.peek(); in != null; in = kept.peek()) {
      if (!connection.read(in)) {
        return;
      }
      account.release(kept.remove().writerIndex());
      socket.config().setAutoRead(kept.isEmpty());
    }
  }

  void abandon(BrokerException cause) {
    connection.abandon(cause);
  }

  void close() {
    while (!kept.isEmpty()) {
      account.release(kept.remove().writerIndex());
    }
    account.close();
  }

  /** A read's buffer is released before the next read, so a large one costs nothing to speak of. */
  private final class ReadSize extends DefaultMaxMessagesRecvByteBufAllocator {
    @Override
    @SuppressWarnings("deprecation") // Netty's interface still names the deprecated type.
    public Handle newHandle() {
      return new MaxMessageHandle() {
        @Override
        public int guess() {
          return connection.isOpen() && !account.isShort() ? LARGE_READ : SMALL_READ;
        }
      };
    }
  }
}
