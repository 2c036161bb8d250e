package dev.apus.internal.contracts.util;

/**
 * Processing time does not go back for a small step of the clock, or for a node whose clock is a
 * little behind. It does for a large one, or a time that was wrong once would hold for good.
 */
public final class ClockSteps {
  private static final long MAX_LEAD_MILLIS = 60_000;

  private ClockSteps() {}

  public static boolean isSetBack(long before, long now) {
    return before > now + MAX_LEAD_MILLIS;
  }

  /** The processing time that follows an earlier one. */
  public static long after(long before, long now) {
    return isSetBack(before, now) ? now : Math.max(before, now);
  }
}
