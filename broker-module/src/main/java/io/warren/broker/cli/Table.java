package io.warren.broker.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Aligned columns. Whole numbers are grouped in thousands and stand to the right. */
final class Table {
  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;
  private final boolean[] numeric;

  Table(String... firstRow) {
    widths = new int[firstRow.length];
    numeric = new boolean[firstRow.length];
    add((Object[]) firstRow);
  }

  Table add(Object... cells) {
    List<String> row = new ArrayList<>();
    for (int i = 0; i < cells.length; i++) {
      numeric[i] |= cells[i] instanceof Long;
      row.add(
          cells[i] instanceof Long number
              ? Terminal.count(number)
              : Terminal.visible(cells[i].toString()));
      widths[i] = Math.max(widths[i], width(row.get(i)));
    }
    rows.add(row);
    return this;
  }

  /** East Asian scripts and emoji take two cells of a terminal, and combining marks none. */
  private static int width(String text) {
    int width = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int c = text.codePointAt(at);
      boolean wide = (c >= 0x2e80 && c <= 0xd7a3) || (c >= 0xff01 && c <= 0xff60) || c >= 0x1f300;
      width += Character.getType(c) == Character.NON_SPACING_MARK ? 0 : wide ? 2 : 1;
    }
    return width;
  }

  private String line(List<String> row) {
    String[] cells = new String[row.size()];
    Arrays.setAll(
        cells,
        i -> {
          String padding = " ".repeat(widths[i] - width(row.get(i)));
          return numeric[i] ? padding + row.get(i) : row.get(i) + padding;
        });
    return String.join("  ", cells).stripTrailing();
  }

  @Override
  public String toString() {
    return rows.stream().map(this::line).collect(Collectors.joining("\n"));
  }
}
