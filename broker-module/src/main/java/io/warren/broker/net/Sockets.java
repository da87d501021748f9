package io.warren.broker.net;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.internal.PlatformDependent;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Opens listening sockets. */
public final class Sockets {
  private static final String FLIGHT_RECORDER_EVENTS = "io.netty.jfr.enabled";

  private Sockets() {}

  /**
   * Call this before anything else of Netty's. Its allocators would leave a listener with the JDK's
   * flight recorder, which pins our class loader for good. Only a system property prevents that,
   * and it is taken back at once because the server may have a Netty of its own.
   */
  public static void initialiseNetty() {
    if (System.getProperties().putIfAbsent(FLIGHT_RECORDER_EVENTS, "false") == null) {
      try {
        PlatformDependent.isJfrEnabled();
      } finally {
        System.clearProperty(FLIGHT_RECORDER_EVENTS);
      }
    }
  }

  /** Completes on the loop, which also carries every socket that is accepted. */
  public static CompletableFuture<ServerSocketChannel> listen(
      EventLoop loop,
      ByteBufAllocator allocator,
      InetSocketAddress address,
      Consumer<SocketChannel> accept) {
    ChannelFuture binding =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.ALLOCATOR, allocator)
            .childOption(ChannelOption.ALLOCATOR, allocator)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel socket) {
                    accept.accept(socket);
                  }
                })
            .bind(address);
    CompletableFuture<ServerSocketChannel> bound = new CompletableFuture<>();
    binding.addListener(
        done -> {
          if (done.isSuccess()) {
            bound.complete((ServerSocketChannel) binding.channel());
          } else {
            bound.completeExceptionally(done.cause());
          }
        });
    return bound;
  }
}
