package io.warren.broker.amqp.server;

import static io.warren.broker.error.ReplyCode.CHANNEL_ERROR;
import static io.warren.broker.error.ReplyCode.NOT_ALLOWED;
import static io.warren.broker.error.ReplyCode.UNEXPECTED_FRAME;

import io.netty.buffer.ByteBuf;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import io.warren.broker.amqp.codec.Arguments;
import io.warren.broker.amqp.codec.FrameHandler;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.error.BrokerException;
import io.warren.broker.session.Client;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A connection's channels by number. Takes each frame to its channel. */
final class Channels implements FrameHandler {
  /** A client does not wait after these, so it may be sending when it learns of their failure. */
  private static final Set<Method> UNANSWERED =
      EnumSet.of(Method.BASIC_PUBLISH, Method.BASIC_ACK, Method.BASIC_NACK, Method.BASIC_REJECT);

  private final AmqpServer server;
  private final AmqpConnection connection;
  private final IntObjectMap<AmqpChannel> byNumber = new IntObjectHashMap<>(2);
  private final List<Confirms> unendedBatches = new ArrayList<>();

  /**
   * The channel on which one of those last failed, until it is opened again. RabbitMQ's Java client
   * lets its close-ok overtake frames that it has queued, which must not cost it the connection.
   */
  private int surprised = -1;

  Channels(AmqpServer server, AmqpConnection connection) {
    this.server = server;
    this.connection = connection;
  }

  /** Opens a channel, of which the connection may have {@code max}. */
  void open(int number, Client client, int max) {
    AmqpChannel predecessor = byNumber.get(number);
    if (predecessor == null) {
      if (byNumber.size() >= max && countUnclosed() >= max) {
        throw NOT_ALLOWED.because(
            "number of channels opened has reached the negotiated channel_max (" + max + ")");
      }
      server.checkRoomForChannel();
    } else if (!predecessor.isClosed()) {
      throw CHANNEL_ERROR.because("second 'channel.open' seen");
    }
    byNumber.put(number, new AmqpChannel(number, server, connection, client, predecessor));
    surprised = surprised == number ? -1 : surprised;
    server.countChannels(predecessor == null ? 1 : 0);
  }

  private long countUnclosed() {
    return byNumber.values().stream().filter(channel -> !channel.isClosed()).count();
  }

  void forget(int number, AmqpChannel channel) {
    if (byNumber.get(number) == channel) {
      byNumber.remove(number);
      server.countChannels(-1);
    }
  }

  @Override
  public boolean method(int number, Method method, Arguments in) {
    if (!connection.inbox().hasTimeLeft()) {
      return false;
    }
    if (number == 0
        || method == Method.CHANNEL_OPEN
        || method.isConnectionLevel()
        || !connection.isOpen()) {
      return connection.method(number, method, in);
    }
    AmqpChannel channel = byNumber.get(number);
    if (channel == null || channel.isClosed()) {
      if (number != surprised) {
        connection.fail(notOpen(number), method);
      }
      return true;
    }
    try {
      return channel.method(method, in);
    } catch (BrokerException e) {
      refuse(channel, e, method);
      return true;
    }
  }

  @Override
  public void contentHeader(int number, Arguments header) {
    AmqpChannel channel = findForContent(number);
    if (channel == null) {
      return;
    }
    try {
      channel.contentHeader(header);
    } catch (BrokerException e) {
      refuse(channel, e, Method.BASIC_PUBLISH);
    }
  }

  @Override
  public boolean bodyBytes(int number, ByteBuf in, int count) {
    AmqpChannel channel = findForContent(number);
    if (channel == null) {
      in.skipBytes(count);
      return true;
    }
    return channel.bodyBytes(in, count);
  }

  @Override
  public void bodyFrameEnd(int number) {
    AmqpChannel channel = findForContent(number);
    if (channel == null) {
      return;
    }
    try {
      channel.bodyFrameEnd();
    } catch (BrokerException e) {
      refuse(channel, e, Method.BASIC_PUBLISH);
    }
  }

  @Override
  public void heartbeat(int number) {
    if (number != 0) {
      throw UNEXPECTED_FRAME.because("heartbeat on channel " + number);
    }
  }

  /** Ends this batch of confirms when the input that is being handled runs out. */
  void confirmAfterRead(Confirms confirms) {
    unendedBatches.add(confirms);
  }

  void endConfirmBatches() {
    for (int i = 0; i < unendedBatches.size(); i++) {
      unendedBatches.get(i).endBatch();
    }
    unendedBatches.clear();
  }

  /** Closes the channel or the whole connection, as the reply code demands. */
  void refuse(AmqpChannel channel, BrokerException cause, @Nullable Method culprit) {
    if (cause.code().closesConnection()) {
      connection.fail(cause, culprit);
    } else {
      surprised = UNANSWERED.contains(culprit) ? channel.number() : surprised;
      channel.fail(cause, culprit);
    }
  }

  /** The open channel, or null if the content is to be discarded. */
  private @Nullable AmqpChannel findForContent(int number) {
    AmqpChannel channel = byNumber.get(number);
    if (channel != null && !channel.isClosed()) {
      return channel.isOpen() ? channel : null;
    }
    if (connection.isEnding() || number == surprised) {
      return null;
    }
    throw number == 0 ? UNEXPECTED_FRAME.because("content on channel 0") : notOpen(number);
  }

  private static BrokerException notOpen(int number) {
    return CHANNEL_ERROR.because("expected 'channel.open' on channel " + number);
  }

  /** Starts with a random channel, since the first may use up all the room. */
  void resume() {
    List<AmqpChannel> all = List.copyOf(byNumber.values());
    int first = ThreadLocalRandom.current().nextInt(Math.max(1, all.size()));
    for (int i = 0; i < all.size(); i++) {
      all.get((first + i) % all.size()).resume();
    }
  }

  void releaseAll() {
    List<AmqpChannel> all = List.copyOf(byNumber.values());
    byNumber.clear();
    server.countChannels(-all.size());
    all.forEach(AmqpChannel::release);
  }

  List<ChannelStatus> status() {
    return byNumber.values().stream()
        .filter(AmqpChannel::isOpen)
        .map(AmqpChannel::status)
        .sorted(Comparator.comparingInt(ChannelStatus::number))
        .toList();
  }
}
