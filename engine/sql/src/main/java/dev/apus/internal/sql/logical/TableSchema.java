package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.function.SqlType;
import java.util.List;
import java.util.OptionalInt;

/**
 * What the planner knows of a registered table. Columns are given by their index.
 *
 * @param changes whether its rows come as changes, as those of a {@code Table} do
 * @param key if there is one, a later record replaces the one with its key
 * @param time the event time, if it was declared
 * @param mayBeTimed whether a window may make any timestamp its event time
 */
public record TableSchema(
    String name,
    List<Attribute> columns,
    boolean changes,
    List<Integer> key,
    OptionalInt deleted,
    OptionalInt time,
    boolean mayBeTimed) {
  /**
   * A column. It has a path of several names if it is nested.
   *
   * @param isNarrow whether it is a whole number that fits in an {@code int}
   */
  public record Attribute(List<String> path, SqlType type, boolean isNullable, boolean isNarrow) {
    public String name() {
      return String.join(".", path);
    }
  }

  public boolean onlyGrows() {
    return !changes && key.isEmpty();
  }
}
