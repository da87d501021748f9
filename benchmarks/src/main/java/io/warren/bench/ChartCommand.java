package io.warren.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Draws the ratios in the tables of the performance page, so that the two cannot disagree. */
@Command(name = "chart", description = "Draws docs/performance.svg from docs/performance.md.")
final class ChartCommand implements Callable<Integer> {
  private static final Path PAGE = Path.of("../docs/performance.md");
  private static final Path CHART = Path.of("../docs/performance.svg");

  /** The sections whose rows are drawn. */
  private static final List<String> SECTIONS =
      List.of("## On the wire, against RabbitMQ", "## In the server, against Artemis");

  private static final int WIDTH = 860;
  private static final int LABELS = 340;
  private static final int ROW = 24;

  /** A heading has no ratio. */
  private record Line(String label, double ratio) {}

  @Override
  public Integer call() throws IOException {
    List<Line> lines = read();
    double unit =
        (WIDTH - LABELS - 60) / lines.stream().mapToDouble(Line::ratio).max().orElseThrow();
    int height = ROW * (lines.size() + 2);
    StringBuilder svg = new StringBuilder();
    add(
        svg,
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='13'>",
        WIDTH,
        height);
    add(svg, "<rect width='100%%' height='100%%' fill='white'/>");
    int y = 0;
    for (Line line : lines) {
      y += ROW;
      String label = line.label.replace("&", "&amp;").replace("<", "&lt;");
      if (line.ratio == 0) {
        add(svg, "<text x='10' y='%d' font-weight='bold'>%s</text>", y, label);
      } else {
        double length = line.ratio * unit;
        add(svg, "<text x='%d' y='%d' text-anchor='end'>%s</text>", LABELS - 8, y, label);
        add(
            svg,
            "<rect x='%d' y='%d' width='%.0f' height='16' fill='#d9772b'/>",
            LABELS,
            y - 13,
            length);
        add(svg, "<text x='%.0f' y='%d'>%.1f×</text>", LABELS + length + 6, y, line.ratio);
      }
    }
    add(
        svg,
        "<path d='M%.0f %d V%d' stroke='#333' stroke-dasharray='3'/>",
        LABELS + unit,
        ROW + 6,
        y + 10);
    add(
        svg,
        "<text x='%.0f' y='%d' text-anchor='middle'>the peer</text></svg>",
        LABELS + unit,
        y + ROW + 2);
    Files.writeString(CHART, svg);
    return 0;
  }

  private static List<Line> read() throws IOException {
    List<Line> lines = new ArrayList<>();
    boolean drawn = false;
    for (String text : Files.readAllLines(PAGE)) {
      String[] cells = text.split(" ?\\| ?", -1);
      if (text.startsWith("#")) {
        drawn = SECTIONS.contains(text);
        if (drawn) {
          lines.add(new Line(text.substring("## ".length()), 0));
        }
      } else if (drawn && cells.length > 4 && cells[4].matches("[0-9.]+×")) {
        lines.add(new Line(cells[1], Double.parseDouble(cells[4].replace("×", ""))));
      }
    }
    return lines;
  }

  @SuppressWarnings("AnnotateFormatMethod") // Its annotation is not on the class path.
  private static void add(StringBuilder svg, String element, Object... values) {
    svg.append(String.format(Locale.ROOT, element, values)).append('\n');
  }
}
