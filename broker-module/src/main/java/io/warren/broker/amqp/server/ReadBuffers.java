package io.warren.broker.amqp.server;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import java.nio.ByteBuffer;

/**
 * What a socket reads into. An {@link Inbox} is done with each read before the next, so all sockets
 * share one large buffer. TLS holds on to part of a record, so it gets smaller ones of its own.
 */
final class ReadBuffers extends DefaultMaxMessagesRecvByteBufAllocator {
  private static final int SMALL = 4096;
  private static final int TLS_RECORD = 16 * 1024;
  private static final int LARGE = 256 * 1024;

  private final ByteBuf shared;
  private final int usualSize;
  private final Inbox inbox;

  ReadBuffers(ByteBuf shared, boolean tls, Inbox inbox) {
    super(tls ? LARGE / TLS_RECORD : 1);
    this.shared = shared;
    this.usualSize = tls ? TLS_RECORD : LARGE;
    this.inbox = inbox;
  }

  /** The garbage collector frees it, so it needs no last release. */
  static ByteBuf newShared() {
    return Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(LARGE));
  }

  @Override
  @SuppressWarnings("deprecation") // Netty's interface still names the deprecated type.
  public Handle newHandle() {
    return new MaxMessageHandle() {
      @Override
      public int guess() {
        return inbox.mayReadMuch() ? usualSize : SMALL;
      }

      @Override
      public ByteBuf allocate(ByteBufAllocator allocator) {
        return guess() == LARGE ? shared.retain().clear() : super.allocate(allocator);
      }
    };
  }
}
