package io.warren.ra.remote;

import com.rabbitmq.client.Channel;
import io.warren.broker.message.Message;
import io.warren.ra.link.Send;
import java.io.IOException;
import java.util.List;

/** A connection that publishes, with a transactional channel. One thread at a time borrows it. */
abstract class Outlet {
  final Wire wire;
  final Channel channel;

  /** Whether the broker may hold publishes of a transaction that has not ended. */
  boolean unfinished;

  Outlet(Wire wire) throws IOException {
    this.wire = wire;
    channel = wire.openChannel();
    channel.txSelect();
  }

  /** False if the message is known to reach no queue. Throws if it would be refused. */
  abstract boolean mayRoute(Message message) throws IOException;

  final void publish(List<Send> sends) throws IOException {
    for (Send send : sends) {
      unfinished = true;
      ClientTypes.publish(channel, send.message(), send.mandatory());
    }
  }

  final boolean isReusable() {
    return !unfinished && wire.isOpen() && channel.isOpen();
  }
}
