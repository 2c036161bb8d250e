package dev.apus.internal.sql.function;

import java.math.BigDecimal;

/**
 * The order of values. Text goes by code point. As in PostgreSQL, the zeros are equal, and NaN is
 * above all others.
 */
public final class Comparisons {
  private Comparisons() {}

  public static long compare(long a, long b) {
    return Long.compare(a, b);
  }

  public static long compare(boolean a, boolean b) {
    return Boolean.compare(a, b);
  }

  public static long compare(double a, double b) {
    return Double.compare(canonical(a), canonical(b));
  }

  public static long compare(BigDecimal a, BigDecimal b) {
    return a.compareTo(b);
  }

  public static long compare(String a, String b) {
    if (a.equals(b)) {
      return 0;
    }
    int shorter = Math.min(a.length(), b.length());
    for (int i = 0; i < shorter; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return (long) rankOf(a.charAt(i)) - rankOf(b.charAt(i));
      }
    }
    return (long) a.length() - b.length();
  }

  /** Text whose UTF-16 units sort as the code points of a text do. */
  public static String sortable(String text) {
    char[] units = text.toCharArray();
    for (int i = 0; i < units.length; i++) {
      units[i] = rankOf(units[i]);
    }
    return new String(units);
  }

  public static boolean equal(long a, long b) {
    return a == b;
  }

  public static boolean equal(boolean a, boolean b) {
    return a == b;
  }

  public static boolean equal(double a, double b) {
    return compare(a, b) == 0;
  }

  public static boolean equal(BigDecimal a, BigDecimal b) {
    return compare(a, b) == 0;
  }

  public static boolean equal(String a, String b) {
    return a.equals(b);
  }

  public static boolean less(long a, long b) {
    return a < b;
  }

  public static boolean less(boolean a, boolean b) {
    return !a && b;
  }

  public static boolean less(double a, double b) {
    return compare(a, b) < 0;
  }

  public static boolean less(BigDecimal a, BigDecimal b) {
    return compare(a, b) < 0;
  }

  public static boolean less(String a, String b) {
    return compare(a, b) < 0;
  }

  public static boolean not(boolean value) {
    return !value;
  }

  /** One form for all equal numbers, so that they are one key. */
  public static double canonical(double value) {
    return value + 0.0;
  }

  public static BigDecimal canonical(BigDecimal value) {
    BigDecimal stripped = value.stripTrailingZeros();
    return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
  }

  /** Whether a scalar subquery has a row. */
  public static boolean isSingle(long rows) throws EvaluationException {
    if (rows > 1) {
      throw new EvaluationException("a subquery that is used as a value gives more than one row");
    }
    return rows == 1;
  }

  /** Surrogates stand for the highest code points, and so go after all other units. */
  private static char rankOf(char unit) {
    if (unit < Character.MIN_SURROGATE) {
      return unit;
    }
    return (char) (Character.isSurrogate(unit) ? unit + 0x2000 : unit - 0x800);
  }
}
