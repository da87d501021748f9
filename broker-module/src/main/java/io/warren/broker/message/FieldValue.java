package io.warren.broker.message;

import static io.warren.broker.error.ReplyCode.SYNTAX_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One value of a field table or array. It keeps its type tag and bytes, so it leaves the broker as
 * it came. Two values are equal if they are the same bytes, integers or floating-point numbers of
 * the same value, a string and its bytes, or tables or arrays of equal values.
 */
public final class FieldValue {
  public static final FieldValue VOID = new FieldValue('V', new byte[0]);

  private static final int LENGTH_PREFIXED = -1;

  private final char tag;
  private final byte[] payload;

  private FieldValue(char tag, byte[] payload) {
    this.tag = tag;
    this.payload = payload;
  }

  /**
   * The value for a string, boolean, number, byte array, instant, date, map, collection or null.
   *
   * @throws IllegalArgumentException if AMQP has no type for it
   */
  public static FieldValue of(@Nullable Object value) {
    return of(value, 0);
  }

  @SuppressWarnings("JavaUtilDate") // RabbitMQ's client gives timestamps as dates.
  static FieldValue of(@Nullable Object value, int depth) {
    if (depth > FieldTable.MAX_NESTING) {
      throw new IllegalArgumentException(FieldTable.TOO_DEEP);
    }
    if (value == null) {
      return VOID;
    } else if (value instanceof FieldValue field) {
      return field;
    } else if (value instanceof CharSequence text) {
      return new FieldValue('S', text.toString().getBytes(UTF_8));
    } else if (value instanceof Boolean flag) {
      return fixed('t', flag ? 1 : 0);
    } else if (value instanceof Number number) {
      return ofNumber(number);
    } else if (value instanceof byte[] bytes) {
      return new FieldValue('x', bytes.clone());
    } else if (value instanceof Instant time) {
      return fixed('T', time.getEpochSecond());
    } else if (value instanceof Date date) {
      return fixed('T', Math.floorDiv(date.getTime(), 1000));
    } else if (value instanceof FieldTable table) {
      return new FieldValue('F', table.wire());
    } else if (value instanceof Map<?, ?> map) {
      return new FieldValue('F', FieldTable.of(map, depth + 1).wire());
    } else if (value instanceof Collection<?> items) {
      WireWriter out = new WireWriter();
      items.forEach(item -> of(item, depth + 1).writeTo(out));
      return new FieldValue('A', out.toByteArray());
    }
    throw unsupported(value);
  }

  private static FieldValue ofNumber(Number number) {
    if (number instanceof Integer) {
      return fixed('I', number.longValue());
    } else if (number instanceof Long) {
      return fixed('l', number.longValue());
    } else if (number instanceof Short) {
      return fixed('s', number.longValue());
    } else if (number instanceof Byte) {
      return fixed('b', number.longValue());
    } else if (number instanceof Float) {
      return fixed('f', Float.floatToRawIntBits(number.floatValue()));
    } else if (number instanceof Double) {
      return fixed('d', Double.doubleToRawLongBits(number.doubleValue()));
    } else if (number instanceof BigDecimal decimal) {
      return ofDecimal(decimal);
    }
    throw unsupported(number);
  }

  private static FieldValue ofDecimal(BigDecimal decimal) {
    BigDecimal plain = decimal.scale() < 0 && decimal.scale() > -10 ? decimal.setScale(0) : decimal;
    if (plain.scale() < 0 || plain.scale() > 255 || plain.unscaledValue().bitLength() > 31) {
      throw new IllegalArgumentException(decimal + " does not fit an AMQP decimal (32 bits)");
    }
    return fixed(
        'D', (long) plain.scale() << 32 | (plain.unscaledValue().intValue() & 0xFFFFFFFFL));
  }

  private static IllegalArgumentException unsupported(Object value) {
    return new IllegalArgumentException("AMQP has no field type for " + value.getClass().getName());
  }

  private static FieldValue fixed(char tag, long bits) {
    return new FieldValue(tag, new WireWriter().number(bits, width(tag)).toByteArray());
  }

  private static int width(char tag) {
    return switch (tag) {
      case 'V' -> 0;
      case 't', 'b', 'B' -> 1;
      case 's', 'u' -> 2;
      case 'I', 'i', 'f' -> 4;
      case 'D' -> 5;
      case 'l', 'L', 'd', 'T' -> 8;
      case 'S', 'x', 'A', 'F' -> LENGTH_PREFIXED;
      default -> throw SYNTAX_ERROR.because("unknown field type 0x" + Integer.toHexString(tag));
    };
  }

  /**
   * Checks the next value and moves past it, copying nothing. A tag {@code L} becomes {@code l}.
   */
  static void validate(WireReader in, int depth) {
    char tag = (char) in.octet();
    if (tag == 'L') {
      in.replaceLastOctet('l'); // It means the same, and RabbitMQ's Java client knows only this.
    }
    if (tag == 'F') {
      FieldTable.validate(in.slice(in.length()), depth + 1);
    } else if (tag == 'A') {
      FieldTable.checkDepth(depth + 1);
      for (WireReader items = in.slice(in.length()); items.hasMore(); ) {
        validate(items, depth + 1);
      }
    } else {
      in.skip(payloadLength(tag, in));
    }
  }

  static void skip(WireReader in) {
    in.skip(payloadLength((char) in.octet(), in));
  }

  static FieldValue read(WireReader in) {
    char tag = (char) in.octet();
    return new FieldValue(tag, in.bytes(payloadLength(tag, in)));
  }

  private static int payloadLength(char tag, WireReader in) {
    int width = width(tag);
    return width == LENGTH_PREFIXED ? in.length() : width;
  }

  void writeTo(WireWriter out) {
    out.number(tag, 1);
    if (width(tag) == LENGTH_PREFIXED) {
      out.number(payload.length, 4);
    }
    out.bytes(payload);
  }

  /** The AMQP type tag, such as {@code S} for a string. */
  public char tag() {
    return tag;
  }

  /** The value of an integer of any width, or null for any other type. */
  public @Nullable Long asInteger() {
    return switch (tag) {
      case 'B', 'u', 'i', 'l', 'L' -> bits();
      case 'b', 's', 'I' -> bits() << (64 - 8 * payload.length) >> (64 - 8 * payload.length);
      default -> null;
    };
  }

  public @Nullable String asString() {
    return tag == 'S' ? new String(payload, UTF_8) : null;
  }

  public @Nullable Boolean asBoolean() {
    return tag == 't' ? payload[0] != 0 : null;
  }

  public @Nullable FieldTable asTable() {
    return tag == 'F' ? new FieldTable(payload) : null;
  }

  public @Nullable List<FieldValue> asArray() {
    return tag == 'A' ? items() : null;
  }

  private List<FieldValue> items() {
    List<FieldValue> items = new ArrayList<>();
    for (WireReader in = new WireReader(payload); in.hasMore(); ) {
      items.add(read(in));
    }
    return items;
  }

  /** The reverse of {@link #of}. Unsigned integers widen, and timestamps become instants. */
  public @Nullable Object toJava() {
    return switch (tag) {
      case 't' -> asBoolean();
      case 'b' -> (byte) bits();
      case 'B', 's' -> (short) bits();
      case 'u', 'I' -> (int) bits();
      case 'i', 'l', 'L' -> bits();
      case 'f' -> Float.intBitsToFloat((int) bits());
      case 'd' -> Double.longBitsToDouble(bits());
      case 'D' -> BigDecimal.valueOf(ByteBuffer.wrap(payload).getInt(1), payload[0] & 0xFF);
      case 'T' -> instant(bits());
      case 'S' -> asString();
      case 'x' -> payload.clone();
      case 'F' -> new FieldTable(payload).toJava();
      case 'A' -> itemsToJava();
      default -> null;
    };
  }

  private List<@Nullable Object> itemsToJava() {
    List<@Nullable Object> values = new ArrayList<>();
    items().forEach(item -> values.add(item.toJava()));
    return Collections.unmodifiableList(values);
  }

  /** Clients put all sorts of numbers in timestamps; none may make a message unreadable. */
  static Instant instant(long seconds) {
    return Instant.ofEpochSecond(
        Math.max(Instant.MIN.getEpochSecond(), Math.min(Instant.MAX.getEpochSecond(), seconds)));
  }

  private long bits() {
    return new WireReader(payload).number(payload.length);
  }

  /** What equality compares when bytes would be too strict. */
  private @Nullable Object meaning() {
    return switch (tag) {
      case 'F' -> asTable();
      case 'A' -> asArray();
      case 'S', 'x' -> ByteBuffer.wrap(payload);
      case 'f' -> Double.valueOf(Float.intBitsToFloat((int) bits()));
      case 'd' -> Double.valueOf(Double.longBitsToDouble(bits()));
      default -> asInteger();
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof FieldValue that)) {
      return false;
    }
    if (tag == that.tag && Arrays.equals(payload, that.payload)) {
      return true;
    }
    Object meaning = meaning();
    return meaning != null && meaning.equals(that.meaning());
  }

  @Override
  public int hashCode() {
    Object meaning = meaning();
    return meaning != null ? meaning.hashCode() : 31 * tag + Arrays.hashCode(payload);
  }

  @Override
  public String toString() {
    return tag == 'x' ? payload.length + " bytes" : String.valueOf(toJava());
  }
}
