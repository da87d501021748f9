package io.warren.broker.amqp.codec;

import static io.warren.broker.error.ReplyCode.FRAME_ERROR;
import static io.warren.broker.error.ReplyCode.SYNTAX_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.message.FieldTable;
import io.warren.broker.message.MessageProperties;
import java.util.Arrays;

/** Reads the fields of a frame's payload in order. It is valid only while the frame is handled. */
public final class Arguments {
  private static final int NO_BITS = 1;

  private byte[] bytes = new byte[0];
  private int position;
  private int end;

  /** The unread bits of the last octet, below a marker bit. */
  private int bits = NO_BITS;

  Arguments() {}

  Arguments reset(byte[] payload, int length) {
    bytes = payload;
    position = 0;
    end = length;
    bits = NO_BITS;
    return this;
  }

  /** Moves past {@code count} bytes and returns where they start. */
  private int skip(int count) {
    if (count < 0 || count > end - position) {
      throw FRAME_ERROR.because("the frame ends before its last field does");
    }
    bits = NO_BITS;
    position += count;
    return position - count;
  }

  public boolean bit() {
    int unread = bits == NO_BITS ? octet() | 0x100 : bits;
    bits = unread >> 1;
    return (unread & 1) != 0;
  }

  public int octet() {
    return bytes[skip(1)] & 0xFF;
  }

  public int uint16() {
    return (short) Frames.SHORT.get(bytes, skip(2)) & 0xFFFF;
  }

  public long uint32() {
    return (int) Frames.INT.get(bytes, skip(4)) & 0xFFFF_FFFFL;
  }

  public long int64() {
    return (long) Frames.LONG.get(bytes, skip(8));
  }

  public String shortString() {
    return shortString("");
  }

  /** Like {@link #shortString()}, but returns the likely one itself if that is what comes. */
  public String shortString(String likely) {
    int length = octet();
    int start = skip(length);
    return matchesAscii(likely, start, length) ? likely : decode(start, length);
  }

  private boolean matchesAscii(String text, int start, int length) {
    if (text.length() != length) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      if (text.charAt(i) != bytes[start + i]) {
        return false;
      }
    }
    return true;
  }

  /** Replacing bad bytes would make different names equal, and could outgrow a short string. */
  private String decode(int start, int length) {
    String text = new String(bytes, start, length, UTF_8);
    if (text.indexOf('\uFFFD') >= 0) {
      byte[] again = text.getBytes(UTF_8);
      if (!Arrays.equals(again, 0, again.length, bytes, start, start + length)) {
        throw SYNTAX_ERROR.because("'" + text + "' is not valid UTF-8");
      }
    }
    return text;
  }

  public byte[] longString() {
    int start = skip((int) uint32());
    return Arrays.copyOfRange(bytes, start, position);
  }

  public FieldTable table() {
    return FieldTable.parse(longString());
  }

  /** The rest of a content header: the likely properties themselves if those are what comes. */
  MessageProperties properties(MessageProperties likely) {
    int start = skip(end - position);
    byte[] wire = likely.wire();
    return Arrays.equals(wire, 0, wire.length, bytes, start, end)
        ? likely
        : MessageProperties.parse(Arrays.copyOfRange(bytes, start, end));
  }
}
