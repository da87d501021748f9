package io.warren.broker.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * One of the properties of AMQP's basic class.
 *
 * @param <T> the type of its value
 */
public final class Property<T> {
  public static final Property<String> CONTENT_TYPE = text(15, "content-type");
  public static final Property<String> CONTENT_ENCODING = text(14, "content-encoding");
  public static final Property<FieldTable> HEADERS =
      new Property<>(
          13,
          "headers",
          WireReader::length,
          FieldTable::new,
          table -> new WireWriter().number(table.wire().length, 4).bytes(table.wire()));
  public static final Property<Integer> DELIVERY_MODE = octet(12, "delivery-mode");
  public static final Property<Integer> PRIORITY = octet(11, "priority");
  public static final Property<String> CORRELATION_ID = text(10, "correlation-id");
  public static final Property<String> REPLY_TO = text(9, "reply-to");
  public static final Property<String> EXPIRATION = text(8, "expiration");
  public static final Property<String> MESSAGE_ID = text(7, "message-id");
  public static final Property<Instant> TIMESTAMP =
      new Property<>(
          6,
          "timestamp",
          in -> 8,
          bytes -> FieldValue.instant(new WireReader(bytes).number(8)),
          time -> new WireWriter().number(time.getEpochSecond(), 8));
  public static final Property<String> TYPE = text(5, "type");
  public static final Property<String> USER_ID = text(4, "user-id");
  public static final Property<String> APP_ID = text(3, "app-id");
  public static final Property<String> CLUSTER_ID = text(2, "cluster-id");

  /** Every property, in wire order. */
  public static final List<Property<?>> ALL =
      List.of(
          CONTENT_TYPE,
          CONTENT_ENCODING,
          HEADERS,
          DELIVERY_MODE,
          PRIORITY,
          CORRELATION_ID,
          REPLY_TO,
          EXPIRATION,
          MESSAGE_ID,
          TIMESTAMP,
          TYPE,
          USER_ID,
          APP_ID,
          CLUSTER_ID);

  final int flag;
  private final String name;
  private final ToIntFunction<WireReader> length;
  private final Function<byte[], T> decoder;
  private final Function<T, WireWriter> encoder;

  private Property(
      int bit,
      String name,
      ToIntFunction<WireReader> length,
      Function<byte[], T> decoder,
      Function<T, WireWriter> encoder) {
    this.flag = 1 << bit;
    this.name = name;
    this.length = length;
    this.decoder = decoder;
    this.encoder = encoder;
  }

  private static Property<String> text(int bit, String name) {
    return new Property<>(
        bit,
        name,
        WireReader::octet,
        bytes -> new String(bytes, UTF_8),
        value -> new WireWriter().shortString(name, value));
  }

  private static Property<Integer> octet(int bit, String name) {
    return new Property<>(
        bit,
        name,
        in -> 1,
        bytes -> bytes[0] & 0xFF,
        value -> {
          if (value < 0 || value > 255) {
            throw new IllegalArgumentException(name + " must be from 0 to 255, not " + value);
          }
          return new WireWriter().number(value, 1);
        });
  }

  /** Reads the value's length prefix, if it has one, and returns the length of what follows. */
  int length(WireReader in) {
    return length.applyAsInt(in);
  }

  T read(WireReader in) {
    return decoder.apply(in.bytes(length(in)));
  }

  byte[] encode(T value) {
    return encoder.apply(value).toByteArray();
  }

  /** The name that AMQP gives it, such as {@code content-type}. */
  @Override
  public String toString() {
    return name;
  }
}
