package io.warren.broker.store.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import java.util.Arrays;

/**
 * Decodes what a {@link RecordWriter} wrote. Records that make no sense give an {@link
 * IllegalStateException}, and a claimed length allocates nothing.
 */
public final class RecordReader {
  private final byte[] bytes;
  private int position;

  // Neighbouring messages tend to repeat these, and can share them.
  private final Repeat exchange = new Repeat();
  private final Repeat routingKey = new Repeat();
  private final Repeat properties = new Repeat();
  private Message previous = new Message("", "", MessageProperties.NONE, new byte[0]);

  public RecordReader(byte[] bytes) {
    this.bytes = bytes;
  }

  public boolean hasMore() {
    return position < bytes.length;
  }

  public long number() {
    long value = 0;
    for (int shift = 0; shift < 64 && position < bytes.length; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new IllegalStateException("a number runs past its record");
  }

  /** A number that fits an {@code int}. */
  public int count() {
    long value = number();
    if (value < 0 || value > Integer.MAX_VALUE) {
      throw new IllegalStateException("a count is out of range");
    }
    return (int) value;
  }

  public long deadline() {
    long value = number();
    return value == 0 ? Long.MAX_VALUE : value - 1;
  }

  public boolean flag() {
    return number() != 0;
  }

  public byte[] bytes() {
    int start = skipBytes();
    return Arrays.copyOfRange(bytes, start, position);
  }

  public String text() {
    int start = skipBytes();
    return new String(bytes, start, position - start, UTF_8);
  }

  public FieldTable table() {
    return FieldTable.parse(bytes());
  }

  public Message message() {
    previous =
        new Message(
            exchange.skipIfSame() ? previous.exchange() : text(),
            routingKey.skipIfSame() ? previous.routingKey() : text(),
            properties.skipIfSame() ? previous.properties() : MessageProperties.trusted(bytes()),
            bytes(),
            flag());
    return previous;
  }

  /** Moves past a message, and returns the size of its body. */
  public int skipMessage() {
    skipBytes();
    skipBytes();
    skipBytes();
    int start = skipBytes();
    int bodySize = position - start;
    flag();
    return bodySize;
  }

  private int skipBytes() {
    int length = count();
    if (length > bytes.length - position) {
      throw new IllegalStateException("a field runs past its record");
    }
    position += length;
    return position - length;
  }

  /** Remembers where a field stood in the previous message. */
  private final class Repeat {
    private int from;
    private int to;

    boolean skipIfSame() {
      int start = position;
      skipBytes();
      boolean same = Arrays.equals(bytes, from, to, bytes, start, position);
      from = start;
      to = position;
      if (!same) {
        position = start;
      }
      return same;
    }
  }
}
