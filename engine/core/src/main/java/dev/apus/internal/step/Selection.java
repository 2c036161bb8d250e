package dev.apus.internal.step;

import dev.apus.internal.sharding.Loan;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Copies some rows out of columns. Values have a method of their own, since a store into an array
 * whose type the compiler does not know is checked every time.
 *
 * @param order the rows, of which a range is taken; null to take that range of the column itself
 * @param loan where the copies of columns of words come from, if not from the heap
 */
@SuppressWarnings("ArrayRecordComponent")
record Selection(int @Nullable [] order, int from, int to, @Nullable Loan loan) {
  Selection(int @Nullable [] order, int from, int to) {
    this(order, from, to, null);
  }

  /** An array for so many words of each row, and perhaps more. */
  long[] newColumn(int width) {
    return loan == null ? new long[size() * width] : loan.borrow(size() * width);
  }

  /** The rows that these name in a column of row numbers. It lasts until the scratch is reused. */
  Selection through(int[] column, int[] scratch) {
    if (order == null) {
      return new Selection(column, from, to, loan);
    }
    for (int i = from; i < to; i++) {
      scratch[i - from] = column[order[i]];
    }
    return new Selection(scratch, 0, size(), loan);
  }

  int size() {
    return to - from;
  }

  int row(int place) {
    return order == null ? from + place : order[from + place];
  }

  long[] of(long[] column) {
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

  <T> T[] of(T[] column) {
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
