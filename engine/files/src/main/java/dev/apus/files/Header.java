package dev.apus.files;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The first row of a file that names all the wanted columns. Rows above it are titles or comments.
 *
 * @param text empty for a file that has none
 * @param width how many cells it has
 * @param columns the index of each wanted column
 * @param end where the rows begin
 */
record Header(String text, char separator, int width, List<Integer> columns, FilePosition end) {
  private static final int MAX_LINE = 100;
  private static final int MAX_LISTED_CHARS = 1000;
  private static final Pattern IGNORED = Pattern.compile("[\\h\\v_\\uFEFF]");
  private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(jsonl?|ndjson)(\\.gz)?");
  private static final Pattern JSON_START =
      Pattern.compile("(?s)\\s*(\\[|\\[?\\s*\\{\\s*(\"[^\"]*\"\\s*:.*)?)");

  /** The file has no header because it is not CSV. */
  static final class IsJson extends Exception {
    private static final long serialVersionUID = 1L;
  }

  /** A row as one separator would split it. */
  private record Candidate(char separator, List<String> cells, List<String> lacking) {
    static final Comparator<Candidate> BEST_FIRST =
        Comparator.comparingInt((Candidate row) -> row.lacking.size())
            .thenComparingInt(row -> -row.cells.size());

    static Candidate of(String text, char separator, List<String> wanted) {
      List<String> cells = Splitter.cellsOf(text, separator);
      List<String> names = cells.stream().map(Header::loosely).toList();
      return new Candidate(
          separator,
          cells,
          wanted.stream().filter(name -> !names.contains(loosely(name))).distinct().toList());
    }
  }

  /**
   * Returns nothing if the file has no whole row.
   *
   * @throws ApusException if it has rows, but none of the first is a header
   */
  static Optional<Header> find(Path file, boolean following, RowType<?> type, Dialect dialect)
      throws IOException, IsJson {
    List<String> wanted = type.columns();
    String separators = dialect.separators();
    if (JSON_NAME.matcher(file.getFileName().toString()).matches()) {
      throw new IsJson();
    }
    Optional<RecordScanner> opened = RecordScanner.open(file, following, null, separators);
    if (opened.isEmpty()) {
      return Optional.empty();
    }
    try (RecordScanner scanner = opened.get()) {
      FilePosition start = scanner.position();
      Candidate best = null;
      while (scanner.next() && (best == null || scanner.line() <= MAX_LINE)) {
        String text = scanner.text();
        if (text.isBlank()) {
          continue;
        }
        if (best == null && JSON_START.matcher(text).matches()) {
          throw new IsJson();
        }
        if (!dialect.hasHeader()) {
          return Optional.of(Headless.find(scanner, start, type, separators));
        }
        for (int i = 0; i < separators.length(); i++) {
          Candidate row = Candidate.of(text, separators.charAt(i), wanted);
          best = best == null || Candidate.BEST_FIRST.compare(row, best) < 0 ? row : best;
        }
        if (requireNonNull(best).lacking.isEmpty()) {
          List<String> cells = best.cells;
          List<Integer> columns = wanted.stream().map(name -> indexOf(name, cells, file)).toList();
          return Optional.of(
              new Header(text, best.separator, cells.size(), columns, scanner.position()));
        }
      }
      if (best != null) {
        throw lacksColumns(file, best);
      }
      return Optional.empty();
    }
  }

  /** An exact match wins over those that differ in case, spaces or underscores. */
  private static int indexOf(String name, List<String> cells, Path file) {
    List<String> matches = cells.stream().filter(name::equals).toList();
    if (matches.isEmpty()) {
      matches = cells.stream().filter(cell -> loosely(cell).equals(loosely(name))).toList();
    }
    if (matches.size() > 1) {
      throw new ApusException(
          "%s has several columns that could be '%s': %s. Name one exactly, or rename the others."
              .formatted(file, name, String.join(", ", matches)));
    }
    return cells.indexOf(matches.get(0));
  }

  static String loosely(String name) {
    return IGNORED.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  private static ApusException lacksColumns(Path file, Candidate row) {
    String listed = String.join(", ", row.cells).replaceAll("\\p{Cc}", "?");
    return new ApusException(
        "%s has no column '%s'. Its columns are: %s. %s"
            .formatted(
                file,
                String.join("' or '", row.lacking),
                listed.length() > MAX_LISTED_CHARS
                    ? listed.substring(0, MAX_LISTED_CHARS) + "..."
                    : listed,
                row.cells.size() > 1
                    ? "Choose among these, or if this is no header, give columns by number with --no-header or CsvSource.withoutHeader."
                    : "If that is several, set --separator or CsvSource.separator."));
  }
}
