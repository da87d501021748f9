package io.warren.broker.message;

import static io.warren.broker.error.ReplyCode.SYNTAX_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An AMQP field table, held as its wire bytes and decoded on demand. Of two entries with one name
 * the first counts. Equality ignores order.
 */
public final class FieldTable {
  /** How deep tables and arrays may nest. */
  public static final int MAX_NESTING = 64;

  public static final FieldTable EMPTY = new FieldTable(new byte[0]);

  static final String TOO_DEEP = "tables and arrays nest deeper than " + MAX_NESTING + " levels";

  private final byte[] wire;

  FieldTable(byte[] wire) {
    this.wire = wire;
  }

  /** Validates a table's entries, given without their length prefix, and keeps the array. */
  public static FieldTable parse(byte[] wire) {
    validate(new WireReader(wire), 1);
    return wire.length == 0 ? EMPTY : new FieldTable(wire);
  }

  /** A table of the values that {@link FieldValue#of} accepts, in the map's order. */
  public static FieldTable of(Map<String, ? extends @Nullable Object> entries) {
    return of(entries, 1);
  }

  static FieldTable of(Map<?, ?> entries, int depth) {
    WireWriter out = new WireWriter();
    entries.forEach(
        (name, value) ->
            FieldValue.of(value, depth).writeTo(out.shortString("field name", name.toString())));
    return new FieldTable(out.toByteArray());
  }

  static void validate(WireReader in, int depth) {
    checkDepth(depth);
    while (in.hasMore()) {
      in.skip(in.octet());
      FieldValue.validate(in, depth);
    }
  }

  static void checkDepth(int depth) {
    if (depth > MAX_NESTING) {
      throw SYNTAX_ERROR.because(TOO_DEEP);
    }
  }

  /** The entries without their length prefix. Not a copy: do not change it. */
  public byte[] wire() {
    return wire;
  }

  public boolean isEmpty() {
    return wire.length == 0;
  }

  public @Nullable FieldValue get(String name) {
    return find(new WireReader(wire), name.getBytes(UTF_8));
  }

  static @Nullable FieldValue find(WireReader in, byte[] name) {
    while (in.hasMore()) {
      if (in.shortStringEquals(name)) {
        return FieldValue.read(in);
      }
      FieldValue.skip(in);
    }
    return null;
  }

  /** This table with an entry added, or replaced where it stands. */
  public FieldTable with(String name, @Nullable Object value) {
    return withAll(of(Collections.singletonMap(name, value)));
  }

  /** This table with all the entries of another, which win. */
  public FieldTable withAll(FieldTable other) {
    Map<String, FieldValue> added = other.entries();
    WireWriter out = new WireWriter();
    for (WireReader in = new WireReader(wire); in.hasMore(); ) {
      byte[] name = in.bytes(in.octet());
      FieldValue own = FieldValue.read(in);
      FieldValue replacement = added.remove(new String(name, UTF_8));
      (replacement == null ? own : replacement).writeTo(out.number(name.length, 1).bytes(name));
    }
    return new FieldTable(out.bytes(of(added).wire).toByteArray());
  }

  public FieldTable without(String name) {
    byte[] unwanted = name.getBytes(UTF_8);
    WireWriter out = new WireWriter();
    for (WireReader in = new WireReader(wire); in.hasMore(); ) {
      byte[] key = in.bytes(in.octet());
      FieldValue value = FieldValue.read(in);
      if (!Arrays.equals(key, unwanted)) {
        value.writeTo(out.number(key.length, 1).bytes(key));
      }
    }
    return new FieldTable(out.toByteArray());
  }

  /** A fresh map of the entries, in order. */
  public Map<String, FieldValue> entries() {
    Map<String, FieldValue> entries = new LinkedHashMap<>();
    for (WireReader in = new WireReader(wire); in.hasMore(); ) {
      entries.putIfAbsent(in.shortString(), FieldValue.read(in));
    }
    return entries;
  }

  /** The entries as {@link FieldValue#toJava plain Java values}, in order and unmodifiable. */
  public Map<String, @Nullable Object> toJava() {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    entries().forEach((name, value) -> values.put(name, value.toJava()));
    return Collections.unmodifiableMap(values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FieldTable that
        && (Arrays.equals(wire, that.wire) || entries().equals(that.entries()));
  }

  @Override
  public int hashCode() {
    return isEmpty() ? 0 : entries().hashCode();
  }

  @Override
  public String toString() {
    return entries().toString();
  }
}
