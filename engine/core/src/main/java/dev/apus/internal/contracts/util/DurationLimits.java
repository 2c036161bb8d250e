package dev.apus.internal.contracts.util;

import dev.apus.ApusException;
import java.time.Duration;

/** Bounds on the lengths of time that users give, so that no sum of a few can overflow. */
public final class DurationLimits {
  /** About 100,000 years. */
  private static final Duration LONGEST = Duration.ofDays(36_500_000);

  private DurationLimits() {}

  /** For a length that may stand for "never", however a user spells that. */
  public static Duration capped(Duration length) {
    return length.compareTo(LONGEST) > 0 ? LONGEST : length;
  }

  /** For a length that results depend on, and so cannot be rounded. */
  public static long millis(String what, Duration length) {
    if (length.compareTo(LONGEST) > 0
        || length.compareTo(LONGEST.negated()) < 0
        || length.toNanosPart() % 1_000_000 != 0) {
      throw new ApusException(
          what + " is " + length + ". Give whole milliseconds, and at most 100,000 years.");
    }
    return length.toMillis();
  }

  public static long positiveMillis(String what, Duration length) {
    if (length.isNegative() || length.isZero()) {
      throw new ApusException(what + " is " + length + ". Give more than zero.");
    }
    return millis(what, length);
  }

  public static boolean isBelowMillisecond(Duration length) {
    return length.compareTo(Duration.ofMillis(1)) < 0;
  }
}
