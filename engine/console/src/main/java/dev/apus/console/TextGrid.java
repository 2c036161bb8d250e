package dev.apus.console;

import dev.apus.files.FileColumn;
import dev.apus.files.RowShape;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** Lays rows out in columns, for a terminal of a given width. */
final class TextGrid {
  private static final String GAP = "  ";
  private static final String CUT = "…";
  private static final int NARROWEST = 8;

  private TextGrid() {}

  /** The header, a rule, and a line for each row. Numbers are set to the right. */
  static <R> List<String> lines(RowShape<R> shape, List<R> rows, int width) {
    List<FileColumn> columns = shape.columns();
    List<List<AttributedString>> cells = new ArrayList<>();
    cells.add(columns.stream().map(column -> cell(column.name())).toList());
    for (R row : rows) {
      cells.add(
          IntStream.range(0, columns.size())
              .mapToObj(i -> cell(shape.values().get(row, i)))
              .toList());
    }
    int[] widths = widths(cells, width);
    cells.add(1, IntStream.of(widths).mapToObj(length -> cell("-".repeat(length))).toList());
    List<String> lines = new ArrayList<>();
    for (List<AttributedString> row : cells) {
      StringJoiner line = new StringJoiner(GAP);
      for (int i = 0; i < widths.length; i++) {
        AttributedString text = cut(row.get(i), widths[i]);
        String padding = " ".repeat(Math.max(0, widths[i] - text.columnLength()));
        line.add(
            Number.class.isAssignableFrom(columns.get(i).type()) ? padding + text : text + padding);
      }
      lines.add(fitted(line.toString().stripTrailing(), width));
    }
    return lines;
  }

  static String fitted(String line, int width) {
    return cut(new AttributedString(line), width).toString();
  }

  /** The widest columns give way first. What is still too much is cut off at the right. */
  private static int[] widths(List<List<AttributedString>> cells, int room) {
    int[] natural =
        IntStream.range(0, cells.get(0).size())
            .map(i -> cells.stream().mapToInt(row -> row.get(i).columnLength()).max().orElse(0))
            .toArray();
    int[] widths = natural;
    for (int most = room;
        most >= NARROWEST && IntStream.of(widths).sum() + GAP.length() * (widths.length - 1) > room;
        most--) {
      int limit = most;
      widths = IntStream.of(natural).map(length -> Math.min(length, limit)).toArray();
    }
    return widths;
  }

  private static AttributedString cell(@Nullable Object value) {
    String text = value == null ? "" : RowShape.textOf(value);
    return new AttributedString(Terminals.harmless(text).replace('\n', ' ').replace('\t', ' '));
  }

  private static AttributedString cut(AttributedString text, int width) {
    return text.columnLength() <= width
        ? text
        : new AttributedString(text.columnSubSequence(0, width - 1) + CUT);
  }
}
