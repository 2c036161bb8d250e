package dev.apus.internal.sql.function;

import java.math.BigDecimal;

/** Spreads the keys of a window over buckets. State is stored by them, so none may ever change. */
public final class Buckets {
  private static final int BITS = 6;
  private static final long ODD = 0x9E3779B97F4A7C15L;

  private Buckets() {}

  public static long hashOf(long value) {
    return value;
  }

  public static long hashOf(boolean value) {
    return value ? 1 : 0;
  }

  public static long hashOf(double value) {
    return Double.hashCode(value);
  }

  public static long hashOf(BigDecimal value) {
    return value.toString().hashCode();
  }

  public static long hashOf(String value) {
    return value.hashCode();
  }

  public static long mixHashes(long hash, long next) {
    return (hash ^ (hash >>> Integer.SIZE) ^ next) * ODD;
  }

  /** A number for the bucket of a hash in the window with some end, which is whole milliseconds. */
  public static long bucketOf(long hash, long end) {
    return (Math.floorDiv(end, TimeFunctions.MILLISECOND) << BITS) | (hash >>> (Long.SIZE - BITS));
  }
}
