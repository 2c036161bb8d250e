package dev.apus.internal.contracts.util;

/** Arithmetic on milliseconds that stops at the ends of time instead of wrapping round. */
public final class Times {
  private Times() {}

  public static long plus(long time, long millis) {
    long sum = time + millis;
    boolean wrapped = ((time ^ sum) & (millis ^ sum)) < 0;
    return !wrapped ? sum : millis > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
  }
}
