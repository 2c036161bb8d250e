package dev.apus.internal.sql.code;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Takes a column from an application's record, as its type {@linkplain SqlType holds it}. */
public interface ColumnReader {
  @Nullable Object read(Object record);

  /** For a column that is held as a {@code long}, and is never null. */
  default long readLong(Object record) {
    return (Long) requireNonNull(read(record));
  }
}
