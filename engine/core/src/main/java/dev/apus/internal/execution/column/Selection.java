package dev.apus.internal.execution.column;

import dev.apus.internal.sharding.PooledColumns;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Copies some rows out of columns. Values have a method of their own, since a store into an array
 * whose type the compiler does not know is checked every time.
 *
 * @param order the rows, of which a range is taken; null to take that range of the column itself
 * @param pooled where the copies of columns of words come from, if not from the heap
 */
public record Selection(int @Nullable [] order, int from, int to, @Nullable PooledColumns pooled) {
  public Selection(int @Nullable [] order, int from, int to) {
    this(order, from, to, null);
  }

  /** An array for so many words of each row, and perhaps more. */
  long[] newColumn(int width) {
    return pooled == null ? new long[size() * width] : pooled.borrow(size() * width);
  }

  /** The rows that these name in a column of row numbers. It lasts until the scratch is reused. */
  public Selection through(int[] column, int[] scratch) {
    if (order == null) {
      return new Selection(column, from, to, pooled);
    }
    for (int i = from; i < to; i++) {
      scratch[i - from] = column[order[i]];
    }
    return new Selection(scratch, 0, size(), pooled);
  }

  public int size() {
    return to - from;
  }

  int row(int place) {
    return order == null ? from + place : order[from + place];
  }

  public long[] of(long[] column) {
    if (order == null) {
      return Arrays.copyOfRange(column, from, to);
    }
    long[] picked = newColumn(1);
    for (int i = from; i < to; i++) {
      picked[i - from] = column[order[i]];
    }
    return picked;
  }

  Object[] ofValues(Object[] column) {
    if (order == null) {
      return Arrays.copyOfRange(column, from, to);
    }
    Object[] picked = new Object[to - from];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = column[order[from + i]];
    }
    return picked;
  }

  public <T> T[] of(T[] column) {
    if (order == null) {
      return Arrays.copyOfRange(column, from, to);
    }
    T[] picked = Arrays.copyOf(column, size());
    for (int i = 0; i < picked.length; i++) {
      picked[i] = column[order[from + i]];
    }
    return picked;
  }
}
