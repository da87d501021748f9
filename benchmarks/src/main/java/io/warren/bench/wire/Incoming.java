package io.warren.bench.wire;

import io.netty.buffer.ByteBuf;
import io.warren.broker.amqp.codec.Arguments;
import io.warren.broker.amqp.codec.FrameHandler;
import io.warren.broker.amqp.codec.Method;
import java.nio.ByteBuffer;
import java.util.BitSet;

/** What a {@link Wire} receives. Of a body it keeps only the {@link Stamp} at its start. */
final class Incoming implements FrameHandler {
  /** Told of each whole delivery, whose details are in the fields. */
  Runnable listener = () -> {};

  long replies;
  long declaredMessages;
  long confirmed;

  String consumerTag = "";
  long tag;
  boolean redelivered;
  final ByteBuffer stamp = ByteBuffer.allocate(Stamp.SIZE);

  private final BitSet confirmedAhead = new BitSet();
  private boolean fetched;
  private long bodyLeft;

  @Override
  public boolean method(int channel, Method method, Arguments in) {
    switch (method) {
      case BASIC_DELIVER, BASIC_GET_OK -> {
        fetched = method == Method.BASIC_GET_OK;
        consumerTag = fetched ? "" : in.shortString(consumerTag);
        tag = in.int64();
        redelivered = in.bit();
      }
      case BASIC_ACK -> confirm(in.int64(), in.bit());
      case BASIC_NACK -> throw new IllegalStateException("the broker refused a message");
      case CHANNEL_CLOSE, CONNECTION_CLOSE ->
          throw new IllegalStateException(in.uint16() + " " + in.shortString());
      case QUEUE_DECLARE_OK -> {
        in.shortString();
        declaredMessages = in.uint32();
        replies++;
      }
      default -> replies++;
    }
    return true;
  }

  /** RabbitMQ confirms out of order when a channel feeds several queues. */
  private void confirm(long number, boolean multiple) {
    if (multiple || number == confirmed + 1) {
      confirmed = Math.max(confirmed, number);
    } else {
      confirmedAhead.set(Math.toIntExact(number));
    }
    if (confirmed < confirmedAhead.length()) {
      confirmed = confirmedAhead.nextClearBit((int) confirmed + 1) - 1L;
    }
  }

  @Override
  public void contentHeader(int channel, Arguments header) {
    header.uint32(); // class and weight
    bodyLeft = header.int64();
    stamp.clear();
  }

  @Override
  public boolean bodyBytes(int channel, ByteBuf in, int count) {
    int kept = Math.min(count, stamp.remaining());
    in.readBytes(stamp.array(), stamp.arrayOffset() + stamp.position(), kept)
        .skipBytes(count - kept);
    stamp.position(stamp.position() + kept);
    bodyLeft -= count;
    return true;
  }

  @Override
  public void bodyFrameEnd(int channel) {
    if (bodyLeft == 0) {
      replies += fetched ? 1 : 0;
      listener.run();
    }
  }

  @Override
  public void heartbeat(int channel) {}
}
