package dev.apus.internal.step;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Copies some rows out of columns. Values have a method of their own, since a store into an array
 * whose type the compiler does not know is checked every time.
 *
 * @param order the rows, of which a range is taken; null to take that range of the column itself
 */
@SuppressWarnings("ArrayRecordComponent")
record Selection(int @Nullable [] order, int from, int to) {
  int size() {
    return to - from;
  }

  int row(int place) {
    return order == null ? from + place : order[from + place];
  }

  int[] of(int[] column) {
    if (order == null) {
      return Arrays.copyOfRange(column, from, to);
    }
    int[] picked = new int[to - from];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = column[order[from + i]];
    }
    return picked;
  }

  long[] of(long[] column) {
    if (order == null) {
      return Arrays.copyOfRange(column, from, to);
    }
    long[] picked = new long[to - from];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = column[order[from + i]];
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
    T[] picked = Arrays.copyOfRange(column, from, to);
    for (int i = 0; order != null && i < picked.length; i++) {
      picked[i] = column[order[from + i]];
    }
    return picked;
  }
}
