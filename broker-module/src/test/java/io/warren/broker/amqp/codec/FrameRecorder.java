package io.warren.broker.amqp.codec;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.warren.broker.error.BrokerException;
import io.warren.broker.message.Message;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Reads a stream of publishes and declarations, and notes what it finds and what that takes. */
final class FrameRecorder implements FrameHandler, Memory {
  final List<String> events = new ArrayList<>();
  long peakMemory;
  private long memory;
  private final ContentAssembler content = new ContentAssembler(Integer.MAX_VALUE, this);
  private final FrameReader reader = new FrameReader(this, 131_072, this);
  private final boolean hesitant;
  private boolean refused;
  private String key = "";

  /** A hesitant recorder refuses everything once before it takes it. */
  FrameRecorder(boolean hesitant) {
    this.hesitant = hesitant;
  }

  /** Reads in pieces of this size, up to the first error. */
  FrameRecorder read(byte[] stream, int pieceSize) {
    try {
      for (int at = 0; at < stream.length; at += pieceSize) {
        ByteBuf piece = Unpooled.wrappedBuffer(stream, at, Math.min(pieceSize, stream.length - at));
        for (boolean done = false; !done; ) {
          done = reader.read(piece);
        }
      }
    } catch (BrokerException e) {
      events.add("refused");
    }
    return this;
  }

  long memory() {
    return memory;
  }

  private boolean hesitate() {
    refused = hesitant && !refused;
    return refused;
  }

  @Override
  public boolean method(int channel, Method method, Arguments in) {
    if (hesitate()) {
      return false;
    }
    content.checkIdle(method);
    if (method == Method.BASIC_PUBLISH) {
      key = in.shortString(key);
      content.begin();
    } else {
      events.add(
          channel + " " + method + " " + in.shortString() + " " + in.bit() + " " + in.table());
    }
    return true;
  }

  @Override
  public void contentHeader(int channel, Arguments header) {
    content.header(header);
    finishIfComplete();
  }

  @Override
  public boolean bodyBytes(int channel, ByteBuf in, int count) {
    return content.append(in, count);
  }

  @Override
  public void bodyFrameEnd(int channel) {
    content.checkBodyDue();
    finishIfComplete();
  }

  private void finishIfComplete() {
    if (content.isComplete()) {
      events.add(describe(content.finish("", key)));
    }
  }

  static String describe(Message message) {
    return message.routingKey() + message.properties() + HexFormat.of().formatHex(message.body());
  }

  @Override
  public void heartbeat(int channel) {
    events.add("heartbeat");
  }

  @Override
  public boolean take(int bytes) {
    if (hesitate()) {
      return false;
    }
    charge(bytes);
    return true;
  }

  @Override
  public void charge(int bytes) {
    memory += bytes;
    peakMemory = Math.max(peakMemory, memory);
  }

  @Override
  public void giveBack(int bytes) {
    memory -= bytes;
  }
}
