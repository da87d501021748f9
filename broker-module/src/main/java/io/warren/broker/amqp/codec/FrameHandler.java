package io.warren.broker.amqp.codec;

import io.netty.buffer.ByteBuf;

/** Receives what a {@link FrameReader} finds. Pass content on to a {@link ContentAssembler}. */
public interface FrameHandler {
  /** Returns false to stop the reader, which then offers the same frame when it is next called. */
  boolean method(int channel, Method method, Arguments arguments);

  void contentHeader(int channel, Arguments header);

  /**
   * Offers a piece of a body frame as it arrives: the next {@code count} bytes of {@code in}.
   * Returns false, having read none, to stop the reader.
   */
  boolean bodyBytes(int channel, ByteBuf in, int count);

  /** A body frame has ended as it should. */
  void bodyFrameEnd(int channel);

  void heartbeat(int channel);
}
