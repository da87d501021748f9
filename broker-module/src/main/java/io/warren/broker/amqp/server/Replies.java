package io.warren.broker.amqp.server;

import io.warren.broker.amqp.codec.FrameWriter;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.session.Gateway;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * One channel's replies, in the order of their requests. A request is always carried out at once,
 * so that pipelined requests share a sync; only its reply waits behind those that need the disk.
 */
final class Replies {
  /** What a waiting reply occupies, roughly, apart from a message. */
  private static final int WEIGHT = 128;

  private static final class Reply {
    final Runnable frames;
    final long weight;
    boolean ready;

    Reply(Runnable frames, long weight, boolean ready) {
      this.frames = frames;
      this.weight = weight;
      this.ready = ready;
    }
  }

  private final int channel;
  private final Gateway gateway;
  private final Outbox outbox;
  private final Queue<Reply> waiting = new ArrayDeque<>(1);
  private int holdingDeliveries;

  Replies(int channel, Gateway gateway, Outbox outbox) {
    this.channel = channel;
    this.gateway = gateway;
    this.outbox = outbox;
  }

  /** Starts a frame on this channel, now. Call it from the actions given to the methods below. */
  FrameWriter frame(Method method) {
    return outbox.writer().method(channel, method);
  }

  void send(Method withoutArguments) {
    send(() -> frame(withoutArguments).end());
  }

  void send(Runnable frames) {
    send(0, frames);
  }

  /** Sends a reply that keeps a message of this weight in memory while it waits. */
  void send(int messageWeight, Runnable frames) {
    if (waiting.isEmpty()) {
      outbox.reply(frames);
    } else {
      hold(new Reply(frames, WEIGHT + (long) messageWeight, true));
    }
  }

  /** Lets no delivery overtake the replies given so far. */
  void precedeDeliveries() {
    if (!waiting.isEmpty()) {
      holdingDeliveries++;
      send(
          () -> {
            if (--holdingDeliveries == 0) {
              outbox.announceRoom();
            }
          });
    }
  }

  boolean holdsDeliveries() {
    return holdingDeliveries > 0;
  }

  void sendWhenDurable(Method withoutArguments) {
    sendWhenDurable(() -> frame(withoutArguments).end());
  }

  /** Sends a reply once everything done so far is on disk. */
  void sendWhenDurable(Runnable frames) {
    sendWhenDurable(0, frames);
  }

  void sendWhenDurable(int contentWeight, Runnable frames) {
    Reply reply = new Reply(frames, WEIGHT + (long) contentWeight, false);
    hold(reply);
    gateway.whenDurable(
        () -> {
          reply.ready = true;
          sendReady();
        });
  }

  private void hold(Reply reply) {
    waiting.add(reply);
    outbox.holdReplies(reply.weight);
  }

  private void sendReady() {
    for (Reply reply = waiting.peek(); reply != null && reply.ready; reply = waiting.peek()) {
      waiting.remove();
      outbox.holdReplies(-reply.weight);
      outbox.reply(reply.frames);
    }
  }
}
