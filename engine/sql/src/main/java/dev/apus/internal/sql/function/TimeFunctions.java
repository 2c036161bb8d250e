package dev.apus.internal.sql.function;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Locale;

/** The functions on times. A date or a time of day comes to them as a timestamp. */
public final class TimeFunctions {
  public static final long MILLISECOND = 1_000;
  public static final long SECOND = 1_000 * MILLISECOND;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;
  public static final long WEEK = 7 * DAY;

  private static final int NANOS_PER_MICRO = 1_000;

  /** 1970 began on a Thursday. */
  private static final long FIRST_MONDAY = 4 * DAY;

  private TimeFunctions() {}

  public static Instant toInstant(long micros) {
    // A negative remainder is put right by the instant.
    return Instant.ofEpochSecond(micros / SECOND, micros % SECOND * NANOS_PER_MICRO);
  }

  public static long microsOf(Instant time) throws EvaluationException {
    return micros(time.getEpochSecond(), time.getNano());
  }

  public static long microsOf(Duration length) throws EvaluationException {
    return micros(length.getSeconds(), length.getNano());
  }

  public static long year(long time) {
    return dateOf(time).getYear();
  }

  public static long isoyear(long time) {
    return dateOf(time).get(IsoFields.WEEK_BASED_YEAR);
  }

  public static long quarter(long time) {
    return dateOf(time).get(IsoFields.QUARTER_OF_YEAR);
  }

  public static long month(long time) {
    return dateOf(time).getMonthValue();
  }

  public static long week(long time) {
    return dateOf(time).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
  }

  public static long day(long time) {
    return dateOf(time).getDayOfMonth();
  }

  public static long doy(long time) {
    return dateOf(time).getDayOfYear();
  }

  /** Sunday is 0. */
  public static long dow(long time) {
    return isodow(time) % 7;
  }

  public static long isodow(long time) {
    return dateOf(time).getDayOfWeek().getValue();
  }

  public static long hour(long time) {
    return Math.floorMod(time, DAY) / HOUR;
  }

  public static long minute(long time) {
    return Math.floorMod(time, HOUR) / MINUTE;
  }

  public static long second(long time) {
    return Math.floorMod(time, MINUTE) / SECOND;
  }

  /** Within the minute, as is the next. */
  public static long millisecond(long time) {
    return Math.floorMod(time, MINUTE) / MILLISECOND;
  }

  public static long microsecond(long time) {
    return Math.floorMod(time, MINUTE);
  }

  public static long epoch(long time) {
    return Math.floorDiv(time, SECOND);
  }

  public static long plusMonths(long time, long months) throws EvaluationException {
    try {
      return startOf(dateOf(time).plusMonths(months)) + Math.floorMod(time, DAY);
    } catch (DateTimeException e) {
      throw EvaluationException.overflow();
    }
  }

  /** The whole months from one time to another. */
  public static long monthsBetween(long from, long to) {
    return ChronoUnit.MONTHS.between(dateTimeOf(from), dateTimeOf(to));
  }

  public static long lastDay(long time) {
    LocalDate date = dateOf(time);
    return date.withDayOfMonth(date.lengthOfMonth()).toEpochDay();
  }

  /** The start of the unit that holds a time, such as its month. */
  public static long dateTrunc(String unit, long time) throws EvaluationException {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "year" -> startOf(dateOf(time).withDayOfYear(1));
      case "quarter" -> startOf(dateOf(time).with(IsoFields.DAY_OF_QUARTER, 1));
      case "month" -> startOf(dateOf(time).withDayOfMonth(1));
      case "week" -> nextEdge(time, WEEK, FIRST_MONDAY) - WEEK;
      case "day" -> time - Math.floorMod(time, DAY);
      case "hour" -> time - Math.floorMod(time, HOUR);
      case "minute" -> time - Math.floorMod(time, MINUTE);
      case "second" -> time - Math.floorMod(time, SECOND);
      case "millisecond" -> time - Math.floorMod(time, MILLISECOND);
      case "microsecond" -> time;
      default -> throw EvaluationException.unreadable(unit, "unit of time");
    };
  }

  public static long dateCeil(String unit, long time) throws EvaluationException {
    long start = dateTrunc(unit, time);
    if (start == time) {
      return time;
    }
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "year" -> plusMonths(start, 12);
      case "quarter" -> plusMonths(start, 3);
      case "month" -> plusMonths(start, 1);
      case "week" -> start + WEEK;
      default -> -dateTrunc(unit, -time);
    };
  }

  /** The first time after one on a grid, which is the end of its tumbling window. */
  public static long nextEdge(long time, long step, long offset) {
    return time - Math.floorMod(time - offset, step) + step;
  }

  public static TimePattern timePattern(String pattern) throws EvaluationException {
    try {
      return new TimePattern(pattern);
    } catch (IllegalArgumentException e) {
      throw EvaluationException.unreadable(pattern, "pattern of a time, such as yyyy-MM-dd");
    }
  }

  public static String dateFormat(long time, TimePattern pattern) {
    return pattern.format(time);
  }

  static LocalDateTime dateTimeOf(long time) {
    return LocalDateTime.ofInstant(toInstant(time), ZoneOffset.UTC);
  }

  private static long micros(long seconds, int nanos) {
    return Arithmetic.plus(Arithmetic.times(seconds, SECOND), nanos / NANOS_PER_MICRO);
  }

  private static LocalDate dateOf(long time) {
    return LocalDate.ofEpochDay(Math.floorDiv(time, DAY));
  }

  private static long startOf(LocalDate date) {
    return Arithmetic.times(date.toEpochDay(), DAY);
  }
}
