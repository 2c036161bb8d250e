package dev.apus.sql;

import dev.apus.codec.Codec;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of {@link Column}s that are known only at run time. It is immutable. */
public final class Row {
  private final @Nullable Object[] values;

  /** Takes the array over. */
  Row(@Nullable Object[] values) {
    this.values = values;
  }

  public static Row of(@Nullable Object... values) {
    return new Row(values.clone());
  }

  /** Stores rows as a record with an optional field for each column. */
  public static Codec<Row> codec(List<Column> columns) {
    return new RowCodec(columns);
  }

  public int size() {
    return values.length;
  }

  public @Nullable Object get(int index) {
    return values[index];
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row && Arrays.equals(values, row.values);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return Arrays.toString(values);
  }
}
