package dev.apus.internal.sql.physical;

import dev.apus.internal.sql.function.TimeFunctions;

/**
 * A column that the watermark follows: once that has passed a value by the lag, in microseconds, no
 * row with that value or an earlier one is to come.
 */
public record EventTime(int column, long lag) {
  /** The millisecond for a timer that fires when no more rows up to a value are to come. */
  public long closing(long value) {
    return Math.floorDiv(value + lag, TimeFunctions.MILLISECOND);
  }

  /** The greatest value that is closed by a millisecond. */
  public long closedBy(long millis) {
    return millis >= Long.MAX_VALUE / TimeFunctions.MILLISECOND / 2
        ? Long.MAX_VALUE
        : (millis + 1) * TimeFunctions.MILLISECOND - 1 - lag;
  }
}
