package dev.apus.internal.contracts.util;

import dev.apus.ApusException;

/** Bounds on where windows lie, and on how many of them overlap. */
public final class WindowLimits {
  /** Some 36 million years from 1970. A record beyond it, either way, is in no window. */
  public static final long HORIZON = 1L << 60;

  public static final int MAX_OVERLAP = 10_000;

  private WindowLimits() {}

  public static boolean isWithinHorizon(long time) {
    return time > -HORIZON && time < HORIZON;
  }

  public static void checkOverlap(long size, long slide, String shown) {
    long overlap = (size + slide - 1) / slide;
    if (overlap > MAX_OVERLAP) {
      throw new ApusException(
          "Windows of %s would put each record into %d of them, and the limit is %d. Give a longer slide."
              .formatted(shown, overlap, MAX_OVERLAP));
    }
  }
}
