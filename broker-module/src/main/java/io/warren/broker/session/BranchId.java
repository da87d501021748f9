package io.warren.broker.session;

import java.util.HexFormat;

/** An XA transaction branch's identifier, with its two byte strings in lower-case hexadecimal. */
public record BranchId(int formatId, String globalId, String qualifier) {
  public static BranchId of(int formatId, byte[] globalId, byte[] qualifier) {
    HexFormat hex = HexFormat.of();
    return new BranchId(formatId, hex.formatHex(globalId), hex.formatHex(qualifier));
  }

  /**
   * Reads what {@link #toString} wrote.
   *
   * @throws IllegalArgumentException if the text is not of that form
   */
  public static BranchId parse(String text) {
    String[] parts = text.strip().split(":", -1);
    try {
      if (parts.length == 3) {
        HexFormat hex = HexFormat.of();
        return of(Integer.parseInt(parts[0]), hex.parseHex(parts[1]), hex.parseHex(parts[2]));
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(malformed(text), e);
    }
    throw new IllegalArgumentException(malformed(text));
  }

  private static String malformed(String text) {
    return "'" + text + "' is not a branch id of the form FORMAT:GLOBAL_HEX:QUALIFIER_HEX";
  }

  @Override
  public String toString() {
    return formatId + ":" + globalId + ":" + qualifier;
  }
}
