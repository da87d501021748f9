package io.warren.broker.store.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import java.util.Arrays;

/** Encodes records into a growing array. {@link RecordReader} is its mirror. */
public final class RecordWriter {
  private static final int INITIAL = 4096;

  /** Above a busy log's batches, which would otherwise grow a new array each time. */
  private static final int RETAINED = 3 << 20;

  private byte[] bytes = new byte[INITIAL];
  private int size;

  /** An unsigned number, seven bits to a byte, lowest first. */
  public RecordWriter number(long value) {
    reserve(10);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  /** A time, of which {@code Long.MAX_VALUE}, never, is common enough to take one byte. */
  public RecordWriter deadline(long time) {
    return number(time == Long.MAX_VALUE ? 0 : time + 1);
  }

  public RecordWriter flag(boolean value) {
    return number(value ? 1 : 0);
  }

  public RecordWriter bytes(byte[] value) {
    number(value.length).reserve(value.length);
    System.arraycopy(value, 0, bytes, size, value.length);
    size += value.length;
    return this;
  }

  public RecordWriter text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  public RecordWriter table(FieldTable value) {
    return bytes(value.wire());
  }

  public RecordWriter message(Message message) {
    return text(message.exchange())
        .text(message.routingKey())
        .bytes(message.properties().wire())
        .bytes(message.body())
        .flag(message.deadLettered());
  }

  public int size() {
    return size;
  }

  /** The records, in the first {@link #size} bytes. Not a copy. */
  public byte[] array() {
    return bytes;
  }

  public void clear() {
    size = 0;
    if (bytes.length > RETAINED) {
      bytes = new byte[INITIAL];
    }
  }

  private void reserve(int count) {
    if (count > bytes.length - size) {
      int needed = Math.addExact(size, count);
      int slack = needed > RETAINED ? needed / 8 : Math.min(needed, RETAINED - needed);
      bytes = Arrays.copyOf(bytes, Math.addExact(needed, slack));
    }
  }
}
