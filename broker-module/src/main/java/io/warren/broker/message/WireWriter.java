package io.warren.broker.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Writes AMQP's primitives into a growing array. */
final class WireWriter {
  private byte[] bytes = new byte[32];
  private int size;

  WireWriter number(long value, int width) {
    reserve(width);
    for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
      bytes[size++] = (byte) (value >>> shift);
    }
    return this;
  }

  WireWriter bytes(byte[] source) {
    reserve(source.length);
    System.arraycopy(source, 0, bytes, size, source.length);
    size += source.length;
    return this;
  }

  WireWriter shortString(String what, String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    if (utf8.length > 255) {
      throw new IllegalArgumentException(
          what + " is " + utf8.length + " bytes long, and AMQP allows 255");
    }
    return number(utf8.length, 1).bytes(utf8);
  }

  byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  private void reserve(int count) {
    if (count > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + count));
    }
  }
}
