package io.warren.ra.remote;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import io.warren.api.AmqpException;
import io.warren.broker.message.Message;
import io.warren.ra.link.BrokerUnavailableException;
import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * A channel that takes one message at a time to RabbitMQ. For one message a confirm says the same
 * as a commit, and costs RabbitMQ less.
 */
final class Courier {
  /** What became of a message that RabbitMQ did not refuse. */
  enum Fate {
    ACCEPTED,
    RETURNED,
    UNANSWERED
  }

  private final Wire wire;
  private final Channel channel;

  /** The client's own wait can take a nack for an ack, and ends at an interrupt. */
  private final BlockingQueue<Boolean> confirms = new ArrayBlockingQueue<>(1);

  private volatile boolean returned;
  private @Nullable Boolean confirm;

  Courier(Wire wire) throws IOException {
    this.wire = wire;
    channel = wire.openChannel();
    channel.confirmSelect();
    channel.addReturnListener((Return message) -> returned = true);
    channel.addConfirmListener(
        (tag, multiple) -> confirms.offer(true), (tag, multiple) -> confirms.offer(false));
    channel.addShutdownListener(signal -> confirms.offer(false));
  }

  /** Must not be called again after {@link Fate#UNANSWERED}, since the answer may yet come. */
  Fate carry(Message message, boolean mandatory, Deadline deadline) {
    returned = false;
    wire.change(
        deadline,
        () -> {
          ClientTypes.publish(channel, message, mandatory);
          return true;
        });
    deadline.await(nanos -> (confirm = confirms.poll(nanos, NANOSECONDS)) != null);
    if (confirm == null) {
      return Fate.UNANSWERED;
    } else if (confirm) {
      return returned ? Fate.RETURNED : Fate.ACCEPTED;
    }
    throw failure();
  }

  /** Another sender may be to blame for the end of the connection, which thus proves nothing. */
  private AmqpException failure() {
    ShutdownSignalException signal = channel.getCloseReason();
    if (signal == null) {
      return Wire.refusal(PRECONDITION_FAILED, "a full or failing queue refused the message");
    }
    AmqpException failure = wire.failure(signal);
    return signal.isHardError() || failure instanceof BrokerUnavailableException
        ? Wire.outcomeUnknown(failure)
        : failure;
  }

  boolean isOpen() {
    return channel.isOpen();
  }
}
