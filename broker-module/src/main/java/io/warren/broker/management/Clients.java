package io.warren.broker.management;

import io.warren.broker.amqp.server.ConnectionStatus;
import io.warren.broker.amqp.server.Connections;
import io.warren.broker.engine.SessionConsumer;
import io.warren.broker.engine.SessionLoad;
import io.warren.broker.engine.VirtualHost;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.session.Access;
import io.warren.broker.session.Session;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** AMQP connections and channels, and consumers of every kind. */
public final class Clients {
  private final EngineCalls calls;
  private final Connections connections;

  Clients(EngineCalls calls, Connections connections) {
    this.calls = calls;
    this.connections = connections;
  }

  public List<ConnectionStatus> connections() {
    return calls.ask(connections::list);
  }

  public List<ChannelReport> channels() {
    return calls.ask(() -> liveChannels().toList());
  }

  private Stream<ChannelReport> liveChannels() {
    return connections.list().stream()
        .flatMap(
            connection ->
                connection.channels().stream()
                    .map(
                        each ->
                            new ChannelReport(connection, each, SessionLoad.of(each.session()))));
  }

  /** Closes the chosen connections, and tells their clients why. */
  public void close(Predicate<ConnectionStatus> chosen, String reason) {
    calls.run(
        () ->
            connections.list().stream()
                .filter(chosen)
                .forEach(each -> connections.close(each.name(), reason)));
  }

  /** The consumers of one queue, of one virtual host, or of all that the user may enter. */
  public List<ConsumerReport> consumers(
      Access access, @Nullable String virtualHost, @Nullable String queue) {
    return calls.ask(
        () -> {
          Map<Session, ChannelReport> channels = new HashMap<>();
          liveChannels().forEach(channel -> channels.put(channel.status().session(), channel));
          List<ConsumerReport> consumers = new ArrayList<>();
          for (VirtualHost host : calls.hosts(access, virtualHost)) {
            Collection<Queue> queues =
                queue == null ? host.queues() : List.of(host.existingQueue(queue));
            queues.forEach(each -> describe(host, each, channels).forEach(consumers::add));
          }
          return consumers;
        });
  }

  private static Stream<ConsumerReport> describe(
      VirtualHost host, Queue queue, Map<Session, ChannelReport> channels) {
    return queue.consumers().stream()
        .map(SessionConsumer.class::cast)
        .map(
            consumer ->
                new ConsumerReport(
                    host.name(),
                    consumer.subscription(),
                    consumer.prefetch(),
                    consumer.unsettled(),
                    queue.isActive(consumer),
                    channels.get(consumer.session())));
  }
}
