package io.warren.broker.amqp.server;

import static io.warren.broker.error.ReplyCode.CONNECTION_FORCED;
import static io.warren.broker.error.ReplyCode.INTERNAL_ERROR;
import static io.warren.broker.error.ReplyCode.NOT_ALLOWED;
import static io.warren.broker.error.ReplyCode.RESOURCE_ERROR;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.SocketChannel;
import io.warren.broker.error.BrokerException;
import io.warren.broker.net.Sockets;
import io.warren.broker.security.Authenticator;
import io.warren.broker.security.Tls;
import io.warren.broker.session.Gateway;
import io.warren.broker.settings.Settings;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Accepts AMQP connections, and holds what they share. Create and use it on the engine thread. */
public final class AmqpServer implements Connections {
  static final System.Logger LOG = System.getLogger(AmqpServer.class.getName());

  /** However few connections are allowed, this many may be asking and be told so. */
  private static final int MIN_HANDSHAKES = 1024;

  private final EventLoop loop;
  private final Gateway gateway;
  private final Authenticator authenticator;
  private final Limits limits;
  private final InboundBudget inbound;
  private final OutboundBudget outbound;
  private final BlockedPublishers blocked;
  private final TimeSlices slices;
  private final Participants participants = new Participants();

  /** One arena, for one thread, that grows by 4 MiB (8 KiB pages, order 9). */
  private final ByteBufAllocator allocator =
      new PooledByteBufAllocator(true, 0, 1, 8192, 9, 64, 4, false);

  private final ByteBuf readBuffer = ReadBuffers.newShared();
  private final List<Channel> listeners = new ArrayList<>();
  private final Set<AmqpConnection> all = new LinkedHashSet<>();
  private final Set<AmqpConnection> notOpen = new LinkedHashSet<>();
  private final Map<String, AmqpConnection> open = new LinkedHashMap<>();
  private final CompletableFuture<@Nullable Void> drained = new CompletableFuture<>();
  private long channels;
  private boolean stopping;

  public AmqpServer(
      EventLoop loop, Gateway gateway, Authenticator authenticator, Settings settings) {
    this.loop = loop;
    this.gateway = gateway;
    this.authenticator = authenticator;
    this.limits = Limits.of(settings);
    this.inbound = new InboundBudget(loop, limits);
    this.outbound = new OutboundBudget(loop, limits);
    this.blocked = new BlockedPublishers(gateway);
    this.slices = new TimeSlices(loop);
    gateway.stopped().whenComplete((ignored, failure) -> loop.execute(() -> abort(failure)));
  }

  /** The part of the memory budget that network buffers take. The rest is the engine's. */
  public static long shareOf(long memoryBudget) {
    return memoryBudget / 4;
  }

  /** Gives it the id by which application servers tell this broker's data from another's. */
  public void identifyAs(String id) {
    participants.identify(id);
  }

  /** Completes with the address that it really listens on. */
  public CompletableFuture<InetSocketAddress> listen(InetSocketAddress address) {
    return listen(address, null);
  }

  /** Like {@link #listen(InetSocketAddress)}, with TLS unless that is null. */
  public CompletableFuture<InetSocketAddress> listen(InetSocketAddress address, @Nullable Tls tls) {
    return Sockets.listen(loop, allocator, address, socket -> accept(socket, tls))
        .thenApply(
            listener -> {
              listeners.add(listener);
              return listener.localAddress();
            });
  }

  private void accept(SocketChannel socket, @Nullable Tls tls) {
    // Dropping the oldest, not the newest, keeps idle sockets from shutting real clients out.
    if (notOpen.size() >= Math.max(limits.connections(), MIN_HANDSHAKES)) {
      AmqpConnection oldest = notOpen.iterator().next();
      oldest.drop("too many sockets have not logged in");
      notOpen.remove(oldest);
    }
    Tls.Link link = tls == null ? null : tls.secure(socket);
    AmqpConnection connection = new AmqpConnection(this, socket, link);
    all.add(connection);
    notOpen.add(connection);
  }

  @Override
  public List<ConnectionStatus> list() {
    return open.values().stream().map(AmqpConnection::status).toList();
  }

  @Override
  public boolean close(String name, String reason) {
    AmqpConnection connection = open.get(name);
    if (connection != null) {
      connection.fail(CONNECTION_FORCED.because(reason));
    }
    return connection != null;
  }

  /** Stops listening and closes every connection. Completes when their sockets have closed. */
  public CompletableFuture<@Nullable Void> shutDown() {
    stopListening();
    BrokerException cause = CONNECTION_FORCED.because("the broker is shutting down");
    List.copyOf(all).forEach(connection -> connection.fail(cause));
    return drained;
  }

  private void abort(@Nullable Throwable failure) {
    stopListening();
    Throwable reason = failure instanceof CompletionException ? failure.getCause() : failure;
    BrokerException cause =
        reason == null
            ? CONNECTION_FORCED.because("the broker has stopped")
            : INTERNAL_ERROR.because("the broker has stopped: " + reason.getMessage());
    List.copyOf(all).forEach(connection -> connection.abort(cause));
  }

  private void stopListening() {
    stopping = true;
    listeners.forEach(Channel::close);
    checkDrained();
  }

  private void checkDrained() {
    if (stopping && all.isEmpty()) {
      drained.complete(null);
    }
  }

  void checkRoomForConnection() {
    if (open.size() >= limits.connections()) {
      throw NOT_ALLOWED.because("max-connections (" + limits.connections() + ") is reached");
    }
  }

  void opened(AmqpConnection connection) {
    notOpen.remove(connection);
    open.put(connection.name(), connection);
  }

  void closing(AmqpConnection connection) {
    open.remove(connection.name(), connection);
    notOpen.add(connection);
    blocked.remove(connection);
  }

  void closed(AmqpConnection connection) {
    notOpen.remove(connection);
    all.remove(connection);
    checkDrained();
  }

  void checkRoomForChannel() {
    if (channels >= limits.channelsInAll()) {
      throw RESOURCE_ERROR.because(
          "the memory budget allows " + limits.channelsInAll() + " channels in all");
    }
  }

  void countChannels(int change) {
    channels += change;
  }

  Gateway gateway() {
    return gateway;
  }

  Authenticator authenticator() {
    return authenticator;
  }

  ByteBuf readBuffer() {
    return readBuffer;
  }

  TimeSlices slices() {
    return slices;
  }

  Limits limits() {
    return limits;
  }

  InboundBudget inbound() {
    return inbound;
  }

  OutboundBudget outbound() {
    return outbound;
  }

  Participants participants() {
    return participants;
  }

  BlockedPublishers blocked() {
    return blocked;
  }
}
