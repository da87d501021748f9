package io.warren.broker.message;

import static io.warren.broker.error.ReplyCode.SYNTAX_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Reads AMQP's primitives from bytes. A claimed length is checked before anything is allocated. */
final class WireReader {
  private final byte[] bytes;
  private final int end;
  private int position;

  WireReader(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  private WireReader(byte[] bytes, int position, int end) {
    this.bytes = bytes;
    this.position = position;
    this.end = end;
  }

  boolean hasMore() {
    return position < end;
  }

  /** Moves past {@code count} bytes and returns where they start. */
  int skip(int count) {
    if (count < 0 || count > end - position) {
      throw SYNTAX_ERROR.because("a field is longer than the data that holds it");
    }
    position += count;
    return position - count;
  }

  int octet() {
    return bytes[skip(1)] & 0xFF;
  }

  void replaceLastOctet(char value) {
    bytes[position - 1] = (byte) value;
  }

  int length() {
    return (int) number(4);
  }

  long number(int width) {
    long value = 0;
    for (int i = skip(width); i < position; i++) {
      value = value << 8 | (bytes[i] & 0xFF);
    }
    return value;
  }

  byte[] bytes(int count) {
    int start = skip(count);
    return Arrays.copyOfRange(bytes, start, position);
  }

  WireReader slice(int count) {
    int start = skip(count);
    return new WireReader(bytes, start, position);
  }

  String shortString() {
    int count = octet();
    return new String(bytes, skip(count), count, UTF_8);
  }

  boolean shortStringEquals(byte[] expected) {
    int start = skip(octet());
    return Arrays.equals(bytes, start, position, expected, 0, expected.length);
  }
}
