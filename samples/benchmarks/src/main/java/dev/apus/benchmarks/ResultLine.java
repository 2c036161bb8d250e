package dev.apus.benchmarks;

import java.util.List;
import java.util.Locale;

/** A line of the table: the figures of one case on one engine. */
record ResultLine(
    String benchmark, String engine, String unit, double median, double min, double max) {
  static final String HEADER = "case,engine,unit,median,min,max";

  /**
   * Reads what {@link #toCsv} wrote. Blank lines and headers are passed over, so that the tables of
   * several runs can be joined.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  static List<ResultLine> parseAll(List<String> lines) {
    return lines.stream()
        .filter(line -> !line.isBlank() && !line.equals(HEADER))
        .map(ResultLine::parse)
        .toList();
  }

  /** Small figures keep a decimal, which would be noise in large ones. */
  static String format(double figure) {
    return String.format(Locale.ROOT, figure < 1000 ? "%.1f" : "%.0f", figure);
  }

  String toCsv() {
    return String.join(",", benchmark, engine, unit, format(median), format(min), format(max));
  }

  /** Above 1 if this median is the better: a higher rate, or less time or space. */
  double advantageOver(ResultLine other) {
    return unit.endsWith("/s") ? median / other.median : other.median / median;
  }

  private static ResultLine parse(String line) {
    if (!line.matches("([^,]+,){2}[^,]+(,[0-9]+(\\.[0-9]+)?){3}")) {
      throw new IllegalArgumentException("'%s' is not a row of %s.".formatted(line, HEADER));
    }
    String[] cells = line.split(",", -1);
    return new ResultLine(
        cells[0],
        cells[1],
        cells[2],
        Double.parseDouble(cells[3]),
        Double.parseDouble(cells[4]),
        Double.parseDouble(cells[5]));
  }
}
