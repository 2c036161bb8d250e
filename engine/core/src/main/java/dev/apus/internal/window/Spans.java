package dev.apus.internal.window;

import dev.apus.ApusException;
import dev.apus.time.Windows;
import java.time.Duration;

/** Bounds on times and lengths of time, so that no sum of a few of them can overflow. */
public final class Spans {
  /** Some 36 million years from 1970. A record beyond it, either way, is in no window. */
  static final long HORIZON = 1L << 60;

  private static final Duration LONGEST = Duration.ofDays(36_500_000);

  private Spans() {}

  static boolean isWithinHorizon(long time) {
    return time > -HORIZON && time < HORIZON;
  }

  public static long millis(String what, Duration span) {
    if (span.abs().compareTo(LONGEST) > 0 || span.toNanosPart() % 1_000_000 != 0) {
      throw new ApusException(
          what + " is " + span + ". Give whole milliseconds, and at most 100,000 years.");
    }
    return span.toMillis();
  }

  public static long positive(String what, Duration span) {
    if (span.isNegative() || span.isZero()) {
      throw new ApusException(what + " is " + span + ". Give more than zero.");
    }
    return millis(what, span);
  }

  public static void checkOverlap(long size, long slide, String shown) {
    long overlap = (size + slide - 1) / slide;
    if (overlap > Windows.MAX_OVERLAP) {
      throw new ApusException(
          "Windows of %s would put each record into %d of them, and the limit is %d. Give a longer slide."
              .formatted(shown, overlap, Windows.MAX_OVERLAP));
    }
  }
}
