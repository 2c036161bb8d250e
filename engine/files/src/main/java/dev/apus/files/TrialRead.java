package dev.apus.files;

import dev.apus.connector.SourceOutput;
import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A trial reading of a file, which keeps only what tells how it went. */
final class TrialRead<T> implements SourceOutput<T> {
  /** How far one goes that need not find anything. */
  static final int MAX_ROWS = 1000;

  long rows;
  long records;

  /** The rows that were rejected for a missing value. */
  long incomplete;

  /** What was wrong with the first row, as a sentence that begins with its line. */
  String firstProblem = "";

  String header = "";

  /** Closes the cursor. */
  static <T> TrialRead<T> of(@Nullable RecordCursor<T> cursor, Predicate<TrialRead<T>> goesOn)
      throws IOException {
    TrialRead<T> probe = new TrialRead<>();
    try (cursor) {
      while (cursor != null && goesOn.test(probe) && cursor.advance(probe)) {
        probe.header = cursor.header;
      }
    }
    return probe;
  }

  @Override
  public boolean wantsMore() {
    return true;
  }

  @Override
  public void emit(T record, long offset) {
    rows++;
    records++;
  }

  @Override
  public void reject(long offset, String reason, String text) {
    if (rows++ == 0) {
      firstProblem = "line %d (%s): %s.".formatted(offset, ColumnNames.shown(text), reason);
    }
    incomplete += reason.endsWith(CellParsers.MISSING) ? 1 : 0;
  }
}
