package io.warren.broker;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.ServerSocketChannel;
import io.warren.broker.management.Management;
import io.warren.broker.management.api.ManagementApi;
import io.warren.broker.management.http.Guards;
import io.warren.broker.management.http.HttpServer;
import io.warren.broker.net.Sockets;
import io.warren.broker.security.Tls;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** Runs the management API on threads of its own, so that it takes no time from the engine. */
final class HttpService implements AutoCloseable {
  private static final int WORKERS = 8;

  /** On the heap and unpooled: an API that nobody calls should hold no memory. */
  private final ByteBufAllocator allocator = new UnpooledByteBufAllocator(false);

  private final EventLoop loop;
  private final ExecutorService workers;
  private final HttpServer server;

  HttpService(Threads threads, Management management, Guards guards) {
    loop =
        new SingleThreadIoEventLoop(null, threads.named("warren-http"), NioIoHandler.newFactory());
    workers = threads.pool("warren-management", WORKERS);
    server = new HttpServer(() -> ManagementApi.routes(management), guards, workers);
  }

  CompletableFuture<InetSocketAddress> listen(InetSocketAddress address, @Nullable Tls tls) {
    // On the caller's thread Netty would leave thread-locals that pin our class loader.
    return CompletableFuture.completedFuture(address)
        .thenComposeAsync(
            same -> Sockets.listen(loop, allocator, address, socket -> server.serve(socket, tls)),
            loop)
        .thenApply(ServerSocketChannel::localAddress);
  }

  @Override
  public void close() {
    workers.shutdownNow();
    loop.shutdownGracefully(0, 10, SECONDS);
  }
}
