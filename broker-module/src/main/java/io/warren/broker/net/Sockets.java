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
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Opens listening sockets. */
public final class Sockets {
  private Sockets() {}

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
