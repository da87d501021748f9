package io.warren.broker.amqp.server;

import static io.warren.broker.error.ReplyCode.CHANNEL_ERROR;
import static io.warren.broker.error.ReplyCode.NOT_ALLOWED;
import static io.warren.broker.error.ReplyCode.UNEXPECTED_FRAME;

import io.netty.buffer.ByteBuf;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import io.warren.broker.amqp.codec.Arguments;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.error.BrokerException;
import io.warren.broker.session.Client;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connection's channels by number. Takes each frame to its channel. */
final class Channels {
  private final AmqpServer server;
  private final AmqpConnection connection;
  private final IntObjectMap<AmqpChannel> byNumber = new IntObjectHashMap<>(2);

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

  boolean method(int number, Method method, Arguments in) {
    AmqpChannel channel = find(number);
    try {
      return channel.method(method, in);
    } catch (BrokerException e) {
      refuse(channel, e, method);
      return true;
    }
  }

  void contentHeader(int number, Arguments header) {
    AmqpChannel channel = findForContent(number);
    try {
      channel.contentHeader(header);
    } catch (BrokerException e) {
      refuse(channel, e, Method.BASIC_PUBLISH);
    }
  }

  boolean bodyBytes(int number, ByteBuf in, int count) {
    return findForContent(number).bodyBytes(in, count);
  }

  void bodyFrameEnd(int number) {
    AmqpChannel channel = findForContent(number);
    try {
      channel.bodyFrameEnd();
    } catch (BrokerException e) {
      refuse(channel, e, Method.BASIC_PUBLISH);
    }
  }

  /** Closes the channel or the whole connection, as the reply code demands. */
  void refuse(AmqpChannel channel, BrokerException cause, @Nullable Method culprit) {
    if (cause.code().closesConnection()) {
      connection.fail(cause, culprit);
    } else {
      channel.fail(cause, culprit);
    }
  }

  private AmqpChannel findForContent(int number) {
    if (number == 0) {
      throw UNEXPECTED_FRAME.because("content on channel 0");
    }
    return find(number);
  }

  private AmqpChannel find(int number) {
    AmqpChannel channel = byNumber.get(number);
    if (channel == null || channel.isClosed()) {
      throw CHANNEL_ERROR.because("expected 'channel.open' on channel " + number);
    }
    return channel;
  }

  /** Starts with a different channel each time, since the first may use up all the room. */
  void resume(int turn) {
    List<AmqpChannel> all = List.copyOf(byNumber.values());
    for (int i = 0; i < all.size(); i++) {
      all.get(Math.floorMod(turn + i, all.size())).resume();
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
