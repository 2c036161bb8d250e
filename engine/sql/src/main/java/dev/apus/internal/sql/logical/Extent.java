package dev.apus.internal.sql.logical;

/**
 * The frame of a window function: from and to how far after the current row, both included.
 *
 * @param isInRows otherwise it is in the value that the rows are sorted by, where 0 is the peers
 */
public record Extent(boolean isInRows, long lower, long upper) {
  public static final long START = Long.MIN_VALUE;
  public static final long END = Long.MAX_VALUE;
  public static final Extent ALL = new Extent(/* isInRows= */ true, START, END);
}
