package dev.apus.files;

import dev.apus.connector.SourceOutput;
import java.io.IOException;
import java.util.function.Consumer;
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

  private final Consumer<T> action;

  private TrialRead(Consumer<T> action) {
    this.action = action;
  }

  /** Closes the cursor. */
  static <T> TrialRead<T> of(@Nullable RecordCursor<T> cursor, Predicate<TrialRead<T>> goesOn)
      throws IOException {
    return of(cursor, goesOn, record -> {});
  }

  /** The same, and shows each record to an action. */
  static <T> TrialRead<T> of(
      @Nullable RecordCursor<T> cursor, Predicate<TrialRead<T>> goesOn, Consumer<T> action)
      throws IOException {
    TrialRead<T> probe = new TrialRead<>(action);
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
    action.accept(record);
  }

  @Override
  public void reject(long offset, String reason, String text) {
    if (rows++ == 0) {
      firstProblem = "line %d (%s): %s.".formatted(offset, ColumnNames.shown(text), reason);
    }
    incomplete += reason.endsWith(CellParsers.MISSING) ? 1 : 0;
  }
}
