package dev.apus.files;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The layout of a CSV file. The text is empty for a file whose columns go by number. */
record CsvLayout(String text, char separator, List<String> names) {
  /** A row as that one of the separators splits it which gives most of the wanted columns. */
  static CsvLayout of(String text, ReadOptions options, List<String> wanted) {
    CsvLayout best = null;
    for (char separator : options.separators.toCharArray()) {
      List<String> cells = CellSplitter.cellsOf(text, separator);
      CsvLayout next =
          new CsvLayout(
              text, separator, options.namesEveryColumn ? ColumnNames.distinct(cells) : cells);
      best = best == null || next.isBetterThan(best, wanted) ? next : best;
    }
    return requireNonNull(best);
  }

  int width() {
    return names.size();
  }

  boolean isBetterThan(CsvLayout other, List<String> wanted) {
    int surplus = lacking(wanted).size() - other.lacking(wanted).size();
    return surplus < 0 || (surplus == 0 && width() > other.width());
  }

  List<String> lacking(List<String> wanted) {
    Set<String> loose = ColumnNames.loosely(names);
    return wanted.stream().filter(name -> !loose.contains(ColumnNames.loosely(name))).toList();
  }

  /** A file that quotes its names quotes any text, so its quotes say nothing about a cell. */
  boolean quotesAll() {
    return text.stripLeading().startsWith("\"") && text.stripTrailing().endsWith("\"");
  }

  /** Whether each cell begins with a letter. The first may be empty, as an index's name is. */
  boolean isAllWords() {
    return width() > 1
        && names.stream()
            .skip(names.get(0).isEmpty() ? 1 : 0)
            .allMatch(name -> name.matches("(?!NA$)\\p{L}.*"));
  }

  boolean sharesAColumnWith(CsvLayout other) {
    return IntStream.range(0, Math.min(width(), other.width()))
        .anyMatch(
            i -> ColumnNames.loosely(names.get(i)).equals(ColumnNames.loosely(other.names.get(i))));
  }
}
