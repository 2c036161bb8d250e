package dev.apus.internal.execution.column;

import dev.apus.internal.contracts.layout.FlatLayout;
import org.jspecify.annotations.Nullable;

/**
 * Hands the values of some records to one piece of users' code. Each kind of loop is a template, of
 * which {@link Loops} runs a copy.
 */
public interface Loop {
  void run(RecordColumns records, int from, int to) throws Exception;

  /** The layout is that of the column, and a constant of the loop. */
  static Object read(@Nullable FlatLayout layout, ValueColumn column, int row) {
    return layout == null ? column.get(row) : layout.unpackRow(((WordColumn) column).words, row);
  }
}
