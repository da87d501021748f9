package io.warren.broker.amqp.codec;

import static io.warren.broker.error.ReplyCode.COMMAND_INVALID;
import static io.warren.broker.error.ReplyCode.FRAME_ERROR;

import io.netty.buffer.ByteBuf;
import io.warren.broker.error.BrokerException;

/**
 * Finds frames in a stream of bytes that may be cut anywhere. Body frames are passed on as they
 * arrive, so that a body is copied once.
 */
public final class FrameReader {
  private static final int USUAL_PAYLOAD = 512;

  private enum Expecting {
    PREFIX,
    PAYLOAD,
    END,
    HANDLER,
    /** There is no telling where the next frame starts. */
    NOTHING
  }

  private final FrameHandler handler;
  private final GrowingBytes payload;
  private final Arguments arguments = new Arguments();
  private int frameMax;

  private Expecting expecting = Expecting.PREFIX;
  private long prefix;
  private int prefixBytes;
  private int type;
  private int channel;
  private int size;
  private int missing;

  public FrameReader(FrameHandler handler, int frameMax, Memory memory) {
    this.handler = handler;
    this.frameMax = frameMax;
    this.payload = new GrowingBytes(memory, USUAL_PAYLOAD);
  }

  /** Sets the largest payload. Like RabbitMQ, this overlooks the 8 bytes around it. */
  public void frameMax(int bytes) {
    frameMax = bytes;
  }

  /**
   * Reads all of {@code in} and returns true, or returns false where the handler or the memory says
   * to wait. After an exception, reading can go on with what is left of {@code in}.
   *
   * @throws BrokerException if the input is malformed, or the handler throws it
   */
  public boolean read(ByteBuf in) {
    while (in.isReadable() || expecting == Expecting.HANDLER) {
      if (expecting == Expecting.PREFIX) {
        readPrefix(in);
      }
      if (expecting == Expecting.PAYLOAD && !readPayload(in)) {
        return false;
      }
      if (expecting == Expecting.END && in.isReadable()) {
        readEnd(in);
      }
      if (expecting == Expecting.HANDLER && !offer()) {
        return false;
      }
      if (expecting == Expecting.NOTHING) {
        in.skipBytes(in.readableBytes());
      }
    }
    return true;
  }

  private void readPrefix(ByteBuf in) {
    if (prefixBytes == 0 && in.readableBytes() >= Long.BYTES) {
      prefix = in.getLong(in.readerIndex()) >>> Byte.SIZE;
      in.skipBytes(Frames.PREFIX);
    } else {
      prefix = prefix << Byte.SIZE | in.readUnsignedByte();
      if (++prefixBytes < Frames.PREFIX) {
        return;
      }
      prefixBytes = 0;
    }
    type = (int) (prefix >>> 48) & 0xFF;
    channel = (int) (prefix >>> 32) & 0xFFFF;
    size = (int) prefix;
    if ((type < Frames.METHOD || type > Frames.BODY) && type != Frames.HEARTBEAT) {
      throw lost("unknown frame type " + type);
    }
    if (size < 0 || size > frameMax) {
      throw lost(
          "a frame of " + Integer.toUnsignedString(size) + " bytes exceeds frame-max " + frameMax);
    }
    missing = size;
    expecting = Expecting.PAYLOAD;
  }

  private boolean readPayload(ByteBuf in) {
    int count = Math.min(missing, in.readableBytes());
    if (count > 0) {
      if (!(type == Frames.BODY
          ? handler.bodyBytes(channel, in, count)
          : payload.append(in, count, size))) {
        return false;
      }
      missing -= count;
    }
    if (missing == 0) {
      expecting = Expecting.END;
    }
    return true;
  }

  private void readEnd(ByteBuf in) {
    int end = in.readUnsignedByte();
    if (end != Frames.END) {
      throw lost("a frame ends with 0x" + Integer.toHexString(end) + " instead of 0xce");
    }
    expecting = Expecting.HANDLER;
  }

  private boolean offer() {
    boolean done = true;
    try {
      done = dispatch(arguments.reset(payload.array(), payload.size()));
      return done;
    } finally {
      if (done) {
        expecting = Expecting.PREFIX;
        payload.clear();
      }
      if (size > USUAL_PAYLOAD) {
        arguments.reset(payload.array(), 0); // Lets go of the grown array.
      }
    }
  }

  private boolean dispatch(Arguments fields) {
    switch (type) {
      case Frames.METHOD -> {
        return handler.method(channel, method(fields.uint16(), fields.uint16()), fields);
      }
      case Frames.HEADER -> handler.contentHeader(channel, fields);
      case Frames.BODY -> handler.bodyFrameEnd(channel);
      default -> handler.heartbeat(channel);
    }
    return true;
  }

  private static Method method(int classId, int methodId) {
    Method method = Method.find(classId, methodId);
    if (method == null) {
      throw COMMAND_INVALID.because("unknown method " + methodId + " of class " + classId);
    }
    return method;
  }

  private BrokerException lost(String reason) {
    expecting = Expecting.NOTHING;
    payload.clear();
    return FRAME_ERROR.because(reason);
  }
}
