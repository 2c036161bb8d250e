package dev.apus.internal.step;

import org.jspecify.annotations.Nullable;

/**
 * Gathers rows out of a column. There is a method for each type, since a store into an array whose
 * type the compiler does not know is checked every time.
 */
final class Columns {
  private Columns() {}

  static int[] range(int from, int to) {
    int[] range = new int[to - from];
    for (int i = 0; i < range.length; i++) {
      range[i] = from + i;
    }
    return range;
  }

  static int[] pick(int[] column, int[] indexes) {
    int[] picked = new int[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      picked[i] = column[indexes[i]];
    }
    return picked;
  }

  static long[] pick(long[] column, int[] indexes) {
    long[] picked = new long[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      picked[i] = column[indexes[i]];
    }
    return picked;
  }

  static Object[] pickValues(Object[] column, int[] indexes) {
    Object[] picked = new Object[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      picked[i] = column[indexes[i]];
    }
    return picked;
  }

  static String[] pickTexts(@Nullable String[] column, int[] indexes) {
    String[] picked = new String[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      picked[i] = column[indexes[i]];
    }
    return picked;
  }

  static byte[][] pickKeys(byte[][] column, int[] indexes) {
    byte[][] picked = new byte[indexes.length][];
    for (int i = 0; i < indexes.length; i++) {
      picked[i] = column[indexes[i]];
    }
    return picked;
  }
}
