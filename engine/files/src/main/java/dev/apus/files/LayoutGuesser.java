package dev.apus.files;

import dev.apus.ApusException;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Works out the layout of a file without a header, from its first row that has enough cells. */
final class LayoutGuesser {
  private LayoutGuesser() {}

  /** The scanner stands at the first row. */
  static CsvLayout find(RecordScanner rows, List<String> numbers, String separators)
      throws IOException {
    int needed = numbers.stream().mapToInt(Integer::parseInt).max().orElse(1);
    List<Character> fitting = fitting(rows.text(), needed, separators);
    while (fitting.isEmpty() && needed > 1) {
      if (!rows.nextNearTop()) {
        throw new ApusException(
            "%s has no row with %d cells at its top. Check the columns' numbers, or set --separator or CsvSource.separator."
                .formatted(rows.file(), needed));
      }
      fitting = fitting(rows.text(), needed, separators);
    }
    char separator = fitting.isEmpty() ? separators.charAt(0) : fitting.get(0);
    int width = Math.max(needed, CellSplitter.cellsOf(rows.text(), separator).size());
    boolean isOneNumber = needed == 1 && rows.text().matches("\\s*[+-]?\\d+,\\d+\\s*");
    // The first row may have been a title, so the next that fits must agree.
    List<Character> next = List.of();
    while (separators.length() > 1 && next.isEmpty() && rows.nextNearTop()) {
      next = fitting(rows.text(), needed, separators);
    }
    boolean disagrees = !next.isEmpty() && !next.contains(separator);
    if (separators.length() > 1 && (fitting.size() > 1 || isOneNumber || disagrees)) {
      throw rows.refusal(
          "the cells could be divided in more than one way. Say how with --separator or CsvSource.separator");
    }
    return new CsvLayout(
        "", separator, IntStream.rangeClosed(1, width).mapToObj(String::valueOf).toList());
  }

  /** Beside another separator, commas that are all between digits are decimal marks. */
  private static List<Character> fitting(String row, int needed, String separators) {
    List<Character> all =
        separators
            .chars()
            .mapToObj(c -> (char) c)
            .filter(c -> CellSplitter.cellsOf(row, c).size() >= Math.max(2, needed))
            .toList();
    boolean areMarks = all.size() > 1 && !row.replaceAll("(?<=\\d),(?=\\d)", "").contains(",");
    return all.stream().filter(c -> c != ',' || !areMarks).toList();
  }
}
