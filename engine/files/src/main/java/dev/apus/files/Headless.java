package dev.apus.files;

import dev.apus.ApusException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Works out the layout of a file without a header, from its first row that has enough cells. */
final class Headless {
  private static final int MAX_LINE = 100;
  private static final Pattern NUMBER = Pattern.compile("[1-9]\\d{0,5}");
  private static final Pattern COMMA_OUTSIDE_A_NUMBER = Pattern.compile("(?<!\\d),|,(?!\\d)");

  private Headless() {}

  /** The scanner stands at the first row. */
  static Header find(RecordScanner scanner, FilePosition start, RowType<?> type, String separators)
      throws IOException {
    List<Integer> columns =
        IntStream.range(0, type.fields().size()).mapToObj(field -> columnOf(type, field)).toList();
    int needed = Collections.max(columns) + 1;
    do {
      String row = scanner.text();
      List<Character> fitting =
          separators
              .chars()
              .mapToObj(c -> (char) c)
              .filter(c -> Splitter.cellsOf(row, c).size() >= Math.max(2, needed))
              .collect(Collectors.toList());
      if (fitting.size() > 1 && !COMMA_OUTSIDE_A_NUMBER.matcher(row).find()) {
        fitting.remove(Character.valueOf(','));
      }
      if (fitting.size() > 1) {
        throw new ApusException(
            "%s, line %d: its cells could be divided by any of %s. Say which with --separator or CsvSource.separator."
                .formatted(scanner.file(), scanner.line(), fitting));
      }
      if (!fitting.isEmpty() || needed == 1) {
        char separator = fitting.isEmpty() ? separators.charAt(0) : fitting.get(0);
        int width = Math.max(needed, Splitter.cellsOf(row, separator).size());
        return new Header("", separator, width, columns, start);
      }
    } while (scanner.line() < MAX_LINE && scanner.next());
    throw new ApusException(
        "%s has no row with %d cells at its top. Check the columns' numbers, or set --separator or CsvSource.separator."
            .formatted(scanner.file(), needed));
  }

  private static int columnOf(RowType<?> type, int index) {
    RowType.Field field = type.fields().get(index);
    if (NUMBER.matcher(field.column()).matches()) {
      return Integer.parseInt(field.column()) - 1;
    }
    if (!field.column().equals(field.name())) {
      throw new ApusException(
          "Without a header there is no column '%s'. Give its number, counted from 1."
              .formatted(field.column()));
    }
    return index;
  }
}
