package io.warren.broker.amqp.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.message.FieldTable;
import io.warren.broker.message.MessageProperties;
import java.util.Arrays;

/**
 * Writes frames. Start with {@link #method}, add its fields in order, and finish with an {@code
 * end}. Nothing reaches the sink before that, so a refused field leaves no half frame behind.
 */
public final class FrameWriter {
  /** Where the bytes go, such as {@code buffer::writeBytes}. It must copy them. */
  public interface Sink {
    void write(byte[] bytes, int offset, int length);
  }

  private static final int MAX_SHORT_STRING = 255;

  /** Shorter runs join the frames around them, to reach the sink in one call. */
  private static final int SHORT_RUN = 256;

  private final Sink sink;
  private final byte[] usual = new byte[1024];
  private byte[] bytes = usual;
  private int size;
  private int channel;
  private int nextBit;
  private int frameMax = Frames.MIN_FRAME_MAX;

  public FrameWriter(Sink sink) {
    this.sink = sink;
  }

  /** Sets the size of the frames that bodies are cut into. */
  public void frameMax(int bytes) {
    frameMax = bytes;
  }

  public void protocolHeader() {
    size = 0;
    int64(Frames.PROTOCOL_HEADER).drain();
  }

  public void heartbeat() {
    size = 0;
    channel = 0;
    prefix(Frames.HEARTBEAT, 0).octet(Frames.END).drain();
  }

  public FrameWriter method(int channel, Method method) {
    this.size = 0;
    this.channel = channel;
    return prefix(Frames.METHOD, 0).uint16(method.classId()).uint16(method.methodId());
  }

  /** Ends a method that carries no content. */
  public void end() {
    endMethod().drain();
  }

  /** Ends a method, and adds its content. */
  public void end(MessageProperties properties, byte[] body) {
    byte[] wire = properties.wire();
    endMethod().prefix(Frames.HEADER, 12 + wire.length);
    uint16(Method.BASIC_CLASS).uint16(0).int64(body.length).endWith(wire, 0, wire.length);
    for (int offset = 0; offset < body.length; ) {
      int length = Math.min(body.length - offset, frameMax - Frames.OVERHEAD);
      prefix(Frames.BODY, length).endWith(body, offset, length);
      offset += length;
    }
    drain();
  }

  public FrameWriter bit(boolean value) {
    if (nextBit == 0) {
      octet(0).nextBit = 1;
    }
    bytes[size - 1] |= (byte) (value ? nextBit : 0);
    nextBit = (nextBit << 1) & 0xFF;
    return this;
  }

  public FrameWriter octet(int value) {
    int at = reserve(1);
    bytes[at] = (byte) value;
    return this;
  }

  public FrameWriter uint16(int value) {
    int at = reserve(2);
    Frames.SHORT.set(bytes, at, (short) value);
    return this;
  }

  /** A count too large for 32 bits is written as the largest that fits. */
  public FrameWriter uint32(long value) {
    int at = reserve(4);
    Frames.INT.set(bytes, at, (int) Math.min(value, 0xFFFF_FFFFL));
    return this;
  }

  public FrameWriter int64(long value) {
    int at = reserve(8);
    Frames.LONG.set(bytes, at, value);
    return this;
  }

  /**
   * Adds a name.
   *
   * @throws IllegalArgumentException if it is longer than 255 bytes
   */
  public FrameWriter shortString(String text) {
    int length = text.length();
    int at = reserve(1 + length);
    byte[] target = bytes;
    int allBits = 0;
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      allBits |= c;
      target[at + 1 + i] = (byte) c;
    }
    if (allBits > 0x7F) {
      byte[] utf8 = text.getBytes(UTF_8);
      length = utf8.length;
      size = at + 1;
      copy(utf8, 0, length);
    }
    if (length > MAX_SHORT_STRING) {
      throw new IllegalArgumentException("'" + text + "' is longer than 255 bytes");
    }
    bytes[at] = (byte) length;
    return this;
  }

  /** Adds a short string for people to read, cut between characters if it is too long. */
  public FrameWriter replyText(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    if (utf8.length <= MAX_SHORT_STRING) {
      return shortString(text);
    }
    int cut = MAX_SHORT_STRING - 3;
    while ((utf8[cut] & 0xC0) == 0x80) {
      cut--;
    }
    return shortString(new String(utf8, 0, cut, UTF_8) + "...");
  }

  public FrameWriter longString(byte[] value) {
    return uint32(value.length).copy(value, 0, value.length);
  }

  public FrameWriter table(FieldTable table) {
    return longString(table.wire());
  }

  private FrameWriter prefix(int type, int payloadSize) {
    return octet(type).uint16(channel).uint32(payloadSize);
  }

  private FrameWriter endMethod() {
    Frames.INT.set(bytes, Frames.PREFIX - Integer.BYTES, size - Frames.PREFIX);
    return octet(Frames.END);
  }

  private void endWith(byte[] source, int offset, int length) {
    if (length <= SHORT_RUN) {
      copy(source, offset, length);
    } else {
      drain();
      sink.write(source, offset, length);
    }
    octet(Frames.END);
  }

  private FrameWriter copy(byte[] source, int offset, int length) {
    int at = reserve(length);
    System.arraycopy(source, offset, bytes, at, length);
    return this;
  }

  /** Makes room for {@code count} bytes and returns where they start. */
  private int reserve(int count) {
    if (count > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, 2 * (size + count));
    }
    nextBit = 0;
    size += count;
    return size - count;
  }

  private void drain() {
    sink.write(bytes, 0, size);
    size = 0;
    if (bytes != usual) {
      bytes = usual;
    }
  }
}
