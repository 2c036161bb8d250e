package dev.apus.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the header of a file of which no column is known, by the shape of the rows at its top. */
final class HeaderGuess {
  private static final Logger LOG = LoggerFactory.getLogger(HeaderGuess.class);

  /** The rows at the top as one separator splits them, and the number of cells that most have. */
  private record Split(List<List<String>> rows, int width, long agreeing) {
    static Split of(List<String> texts, char separator) {
      List<List<String>> rows =
          texts.stream().map(text -> CellSplitter.cellsOf(text, separator)).toList();
      int width = commonest(rows.stream().map(List::size));
      return new Split(
          rows, width, width < 2 ? 0 : rows.stream().filter(row -> row.size() == width).count());
    }
  }

  private HeaderGuess() {}

  /** The names of the columns, or none if the file has no whole row. */
  static List<String> in(OpenRequest opening) throws IOException, HeaderSearch.IsJson {
    ReadOptions options = opening.options();
    // Any row has all of no columns, so this only tells the format and what needs no header.
    HeaderSearch.Found first = HeaderSearch.in(opening, List.of());
    if (first == null || !options.hasHeader) {
      return first == null
          ? List.of()
          : first.header().names().stream().map(number -> ColumnNames.UNNAMED + number).toList();
    }
    List<String> texts = topOf(opening);
    Split split =
        options
            .separators
            .chars()
            .mapToObj(separator -> Split.of(texts, (char) separator))
            .max(Comparator.comparingLong(Split::agreeing).thenComparingInt(Split::width))
            .orElseThrow();
    int header = split.agreeing() == 0 ? -1 : headerAmong(split.rows(), new CellTypes(options));
    if (header > 0) {
      LOG.warn(
          "{} has a title above its header, which is left out: {}",
          opening.file(),
          ColumnNames.shown(texts.get(0)));
    }
    return header < 0 ? first.header().names() : ColumnNames.distinct(split.rows().get(header));
  }

  /** The rows that have more than separators. */
  private static List<String> topOf(OpenRequest opening) throws IOException {
    List<String> texts = new ArrayList<>();
    String separators = opening.options().separators;
    try (RecordScanner rows = RecordScanner.open(opening, separators)) {
      while (rows != null && rows.nextNearTop()) {
        if (rows.isUndecodable()) {
          throw rows.refusal();
        }
        if (rows.text().chars().anyMatch(c -> c > ' ' && c != '"' && separators.indexOf(c) < 0)) {
          texts.add(rows.text());
        }
      }
    }
    return texts;
  }

  /** A title fills far fewer cells than the rows do. What follows it must then be all words. */
  private static int headerAmong(List<List<String>> rows, CellTypes types) {
    int usual = commonest(rows.stream().map(HeaderGuess::filledWidth));
    int first = 0;
    while (first < rows.size() - 1
        && (rows.get(first).size() < usual
            || 2 * filledWidth(rows.get(first)) <= usual
            || isComment(rows.get(first), usual))) {
      first++;
    }
    boolean isWords =
        rows.get(first).stream()
            .map(types::of)
            .allMatch(type -> type == null || type == String.class);
    return isWords ? first : 0;
  }

  private static boolean isComment(List<String> row, int usual) {
    return row.get(0).startsWith("#") && filledWidth(row) < usual;
  }

  private static int filledWidth(List<String> row) {
    int width = row.size();
    while (width > 0 && row.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  /** Of several that are equally common, the greatest. */
  private static int commonest(Stream<Integer> numbers) {
    return numbers
        .collect(Collectors.groupingBy(number -> number, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }
}
