package dev.apus.internal.sql.physical;

import java.util.List;

/**
 * How aggregates take rows in. Their state is a row, whose first column counts the rows.
 *
 * @param add makes the next state from a state, a row and its weight
 * @param merge makes one state of two, the earlier first. It knows nothing of the sets
 */
public record Folding(RowLayout state, Program add, Program merge, List<ValueSet> sets) {
  /**
   * The values that a column has in a group, for a distinct aggregate or for an extreme that may
   * go.
   *
   * @param filters for each count that is kept of a value, the column that a row must pass, or -1
   * @param entry a value and its counts
   * @param apply makes the next state from a state and an entry that has 1 where the value has
   *     come, and -1 where it has gone
   * @param least the column of the state that has the least value, or -1
   */
  public record ValueSet(
      int column, List<Integer> filters, RowLayout entry, Program apply, int least, int greatest) {
    /** Whether the state depends only on how many values there are, and not on which. */
    public boolean isOnlyCounted() {
      return !apply.reads(1, 0);
    }
  }
}
