package dev.apus.internal.sql.assembly;

import dev.apus.DataStream;
import dev.apus.internal.sql.code.ColumnReader;
import dev.apus.internal.sql.logical.TableSchema;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.IntFunction;

/** A registered table. */
public interface TableInput {
  /**
   * Its records.
   *
   * @param readers gives the reader of a column, by its index in the schema
   * @param rowOf for a table that changes, what the readers take of a key and its row
   */
  record Opened(
      DataStream<?> records,
      IntFunction<ColumnReader> readers,
      BiFunction<Object, Object, Object> rowOf) {}

  TableSchema schema();

  /** The member of a sealed interface that its rows are, or {@code Object} if all records are. */
  Class<?> member();

  /** Is called once for a query, with the columns that it reads and the one that is its time. */
  Opened open(List<Integer> columns, OptionalInt time);
}
