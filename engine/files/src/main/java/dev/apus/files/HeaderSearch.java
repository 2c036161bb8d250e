package dev.apus.files;

import dev.apus.ApusException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first row of a file that names all the wanted columns. Rows above it are titles or
 * comments, unless they continue a file that was rotated.
 */
final class HeaderSearch {
  private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(jsonl?|ndjson)(\\.gz)?");
  private static final Pattern JSON_START =
      Pattern.compile("(?s)\\s*+(\\[|\\[?\\s*+\\{\\s*+(\"[^\"]*+\"\\s*+:.*)?)");

  /** The file has no header because it is not CSV. */
  static final class IsJson extends Exception {
    private static final long serialVersionUID = 1L;
  }

  /** None of the file's first rows is a header. */
  static final class Lacking extends ApusException {
    private static final long serialVersionUID = 1L;

    /** How far it was sought, or null if there is only a title, after which one may still come. */
    final transient @Nullable Fingerprint searched;

    private Lacking(String message, @Nullable Fingerprint searched) {
      super(message);
      this.searched = searched;
    }
  }

  /** A header, where the rows begin unless at the start, and whether one above it may be data. */
  record Found(CsvLayout header, @Nullable FilePosition end, boolean hasPassedData) {}

  private HeaderSearch() {}

  /** Returns null if the file has no whole row. */
  static @Nullable Found in(OpenRequest opening, List<String> wanted) throws IOException, IsJson {
    ReadOptions options = opening.options();
    if (JSON_NAME.matcher(opening.name()).matches()) {
      throw new IsJson();
    }
    try (RecordScanner rows = RecordScanner.open(opening, options.separators)) {
      do {
        if (rows == null || !rows.next()) {
          return null;
        }
      } while (rows.text().isBlank());
      if (JSON_START.matcher(rows.text()).matches()) {
        throw new IsJson();
      }
      return options.hasHeader
          ? find(rows, wanted, options)
          : new Found(LayoutGuesser.find(rows, wanted, options.separators), null, false);
    }
  }

  /** The scanner stands at the first row. */
  private static Found find(RecordScanner rows, List<String> wanted, ReadOptions options)
      throws IOException, IsJson {
    // A rotation may have cut a line of JSON in two.
    boolean mayBeJson = rows.text().endsWith("}");
    boolean hasData = false;
    String problem = null;
    CsvLayout best = null;
    do {
      if (rows.isTooLong()) {
        throw rows.refusal(
            "the line is longer than 1 MiB, and no header is above it. Check that the file is CSV, or leave out some of its columns");
      }
      if (mayBeJson && JSON_START.matcher(rows.text()).matches()) {
        throw new IsJson();
      }
      CsvLayout row = CsvLayout.of(rows.text(), options, wanted);
      if (row.lacking(wanted).isEmpty()) {
        return new Found(row, rows.position("", NumberParser.UNKNOWN_MARK), hasData);
      }
      long cells = row.names().stream().filter(cell -> !cell.isEmpty()).count();
      hasData |= cells >= Math.min(2, wanted.size()) && !(mayBeJson && best == null);
      problem = problem == null && rows.isUndecodable() ? rows.refusal().getMessage() : problem;
      best = best == null || row.isBetterThan(best, wanted) ? row : best;
    } while (rows.nextNearTop());
    throw new Lacking(
        problem != null ? problem : lackOfColumns(rows.file(), best, wanted),
        hasData || rows.line() > RecordScanner.TOP_LINES ? rows.window.place() : null);
  }

  private static String lackOfColumns(Path file, CsvLayout row, List<String> wanted) {
    String advice =
        row.width() > 1
            ? "Choose among these, or if this is no header, give columns by number with --no-header or CsvSource.withoutHeader."
            : "If that is several, set --separator or CsvSource.separator.";
    String lacking = String.join("' or '", new LinkedHashSet<>(row.lacking(wanted)));
    return "%s has no column '%s'. Its columns are: %s. %s"
        .formatted(file, lacking, ColumnNames.listed(row.names()), advice);
  }
}
