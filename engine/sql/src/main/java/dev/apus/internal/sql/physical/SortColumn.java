package dev.apus.internal.sql.physical;

/** A column that rows are sorted by. */
public record SortColumn(int column, boolean isDescending, boolean nullsFirst) {
  public static SortColumn ascending(int column) {
    return new SortColumn(column, /* isDescending= */ false, /* nullsFirst= */ false);
  }
}
