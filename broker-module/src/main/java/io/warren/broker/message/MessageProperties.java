package io.warren.broker.message;

import static io.warren.broker.error.ReplyCode.SYNTAX_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A message's properties in wire form: the flags and property list of a content header. They are
 * validated once, and decoded on demand.
 */
public final class MessageProperties {
  public static final MessageProperties NONE = new MessageProperties(new byte[2]);

  /** Only delivery mode 2. */
  public static final MessageProperties PERSISTENT = NONE.with(Property.DELIVERY_MODE, 2);

  private static final int UNDEFINED_FLAGS = 0b11;

  private final byte[] wire;

  private MessageProperties(byte[] wire) {
    this.wire = wire;
  }

  /** Validates properties from outside, and keeps the array. */
  public static MessageProperties parse(byte[] wire) {
    WireReader in = new WireReader(wire);
    long flags = in.number(2);
    if ((flags & UNDEFINED_FLAGS) != 0) {
      throw SYNTAX_ERROR.because("the content header sets flags for properties that do not exist");
    }
    for (int i = 0; i < Property.ALL.size(); i++) {
      Property<?> property = Property.ALL.get(i);
      if ((flags & property.flag) != 0) {
        WireReader value = in.slice(property.length(in));
        if (property == Property.HEADERS) {
          FieldTable.validate(value, 1);
        }
      }
    }
    if (in.hasMore()) {
      throw SYNTAX_ERROR.because("the content header has bytes after its last property");
    }
    return new MessageProperties(wire);
  }

  /** Wraps bytes that {@link #wire} gave earlier and that a checksum has vouched for since. */
  public static MessageProperties trusted(byte[] wire) {
    return new MessageProperties(wire);
  }

  /** Not a copy: do not change it. */
  public byte[] wire() {
    return wire;
  }

  public boolean has(Property<?> property) {
    return (flags() & property.flag) != 0;
  }

  public <T> @Nullable T get(Property<T> property) {
    return has(property) ? property.read(seek(property)) : null;
  }

  /** The headers, which are empty if the property is absent. */
  public FieldTable headers() {
    FieldTable headers = get(Property.HEADERS);
    return headers == null ? FieldTable.EMPTY : headers;
  }

  /** One header, found without copying or decoding the others. */
  public @Nullable FieldValue header(String name) {
    if (!has(Property.HEADERS)) {
      return null;
    }
    WireReader in = seek(Property.HEADERS);
    return FieldTable.find(in.slice(in.length()), name.getBytes(UTF_8));
  }

  public boolean persistent() {
    return has(Property.DELIVERY_MODE) && seek(Property.DELIVERY_MODE).octet() == 2;
  }

  /** The priority, which is 0 if the property is absent. */
  public int priority() {
    return has(Property.PRIORITY) ? seek(Property.PRIORITY).octet() : 0;
  }

  /**
   * These properties with one set, or removed if the value is null. The others keep their bytes.
   *
   * @throws IllegalArgumentException if the value does not fit the property
   */
  public <T> MessageProperties with(Property<T> property, @Nullable T value) {
    WireReader in = seek(property);
    int start = in.skip(0);
    if (has(property)) {
      in.skip(property.length(in));
    }
    int flags = value == null ? flags() & ~property.flag : flags() | property.flag;
    return new MessageProperties(
        new WireWriter()
            .number(flags, 2)
            .bytes(Arrays.copyOfRange(wire, 2, start))
            .bytes(value == null ? new byte[0] : property.encode(value))
            .bytes(Arrays.copyOfRange(wire, in.skip(0), wire.length))
            .toByteArray());
  }

  public MessageProperties withHeader(String name, @Nullable Object value) {
    return with(Property.HEADERS, headers().with(name, value));
  }

  private int flags() {
    return (wire[0] & 0xFF) << 8 | (wire[1] & 0xFF);
  }

  /** A reader placed where the property is, or would be. */
  private WireReader seek(Property<?> wanted) {
    WireReader in = new WireReader(wire);
    in.skip(2);
    int earlier = flags() & -(wanted.flag << 1);
    while (earlier != 0) {
      Property<?> property = Property.ALL.get(Integer.numberOfLeadingZeros(earlier) - 16);
      in.skip(property.length(in));
      earlier &= ~property.flag;
    }
    return in;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MessageProperties that && Arrays.equals(wire, that.wire);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(wire);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    Property.ALL.stream().filter(this::has).forEach(each -> text.add(each + "=" + get(each)));
    return text.toString();
  }
}
