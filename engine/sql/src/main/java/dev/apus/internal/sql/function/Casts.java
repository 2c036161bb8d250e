package dev.apus.internal.sql.function;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Conversions between types. */
public final class Casts {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,1000}(\\.\\d{0,1000})?|\\.\\d{1,1000})([eE][+-]?\\d{1,3})?");
  private static final Pattern DATE_AND_TIME =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[ T]([\\d:.]+) ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  /** Doubles from this size on are written with an exponent, as are those below the next. */
  private static final double LARGE = 1e15;

  private static final double SMALL = 1e-4;

  private Casts() {}

  public static long toBigint(boolean value) {
    return value ? 1 : 0;
  }

  public static long toBigint(double value) throws EvaluationException {
    if (!(value >= -0x1p63 && value < 0x1p63)) {
      throw EvaluationException.overflow();
    }
    return (long) Math.rint(value);
  }

  public static long toBigint(BigDecimal value) throws EvaluationException {
    try {
      return value.setScale(0, RoundingMode.HALF_UP).longValueExact();
    } catch (ArithmeticException e) {
      throw EvaluationException.overflow();
    }
  }

  public static long toBigint(String text) throws EvaluationException {
    try {
      return Long.parseLong(text.strip());
    } catch (NumberFormatException e) {
      throw EvaluationException.unreadable(text, "whole number");
    }
  }

  /** A whole number that must fit in so many bits. */
  public static long narrow(long value, long bits) throws EvaluationException {
    if (value >> (bits - 1) != value >> (Long.SIZE - 1)) {
      throw EvaluationException.overflow();
    }
    return value;
  }

  public static double toDouble(long value) {
    return (double) value;
  }

  public static double toDouble(BigDecimal value) throws EvaluationException {
    return Arithmetic.finite(value.doubleValue(), 0, 0);
  }

  public static double toDouble(String text) throws EvaluationException {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "infinity", "+infinity", "inf" -> Double.POSITIVE_INFINITY;
      case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
      default -> toDouble(toDecimal(text));
    };
  }

  public static BigDecimal toDecimal(long value) {
    return BigDecimal.valueOf(value);
  }

  public static BigDecimal toDecimal(double value) throws EvaluationException {
    if (!Double.isFinite(value)) {
      throw EvaluationException.overflow();
    }
    return Comparisons.canonical(BigDecimal.valueOf(value));
  }

  public static BigDecimal toDecimal(String text) throws EvaluationException {
    if (!NUMBER.matcher(text.strip()).matches()) {
      throw EvaluationException.unreadable(text, "number");
    }
    BigDecimal value = new BigDecimal(text.strip());
    return value.scale() < 0 ? value.setScale(0) : value;
  }

  public static BigDecimal rescale(BigDecimal value, long precision, long scale)
      throws EvaluationException {
    BigDecimal rounded = MathFunctions.round(value, scale);
    if (rounded.signum() != 0 && MathFunctions.wholeDigits(rounded) > precision - scale) {
      throw EvaluationException.overflow();
    }
    return rounded;
  }

  public static boolean toBoolean(long value) {
    return value != 0;
  }

  public static boolean toBoolean(String text) throws EvaluationException {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default -> throw EvaluationException.unreadable(text, "boolean");
    };
  }

  public static String toText(boolean value) {
    return Boolean.toString(value);
  }

  public static String toText(long value) {
    return Long.toString(value);
  }

  public static String toText(BigDecimal value) {
    return value.toPlainString();
  }

  public static String toText(double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
    if (value == 0 || (Math.abs(value) >= SMALL && Math.abs(value) < LARGE)) {
      return digits.toPlainString();
    }
    int exponent = MathFunctions.wholeDigits(digits) - 1;
    return String.format(
        Locale.ROOT, "%se%+03d", digits.scaleByPowerOfTen(-exponent).toPlainString(), exponent);
  }

  public static String dateToText(long date) {
    return LocalDate.ofEpochDay(date).toString();
  }

  public static String timeToText(long time) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(TimeFunctions.dateTimeOf(time));
  }

  public static String timestampToText(long time) {
    return dateToText(toDate(time)) + " " + timeToText(time);
  }

  public static long toDate(long timestamp) {
    return Math.floorDiv(timestamp, TimeFunctions.DAY);
  }

  /** The date as it is written, whatever time and offset follow it. */
  public static long toDate(String text) throws EvaluationException {
    toTimestamp(text);
    return toDate(toTimestamp(text.strip().substring(0, "yyyy-mm-dd".length())));
  }

  public static long toTime(long timestamp) {
    return Math.floorMod(timestamp, TimeFunctions.DAY);
  }

  public static long toTime(String text) throws EvaluationException {
    try {
      return TimeFunctions.microsOf(Duration.ofNanos(LocalTime.parse(text.strip()).toNanoOfDay()));
    } catch (DateTimeException e) {
      throw EvaluationException.unreadable(text, "time of day");
    }
  }

  public static long toTimestamp(long date) throws EvaluationException {
    return Arithmetic.times(date, TimeFunctions.DAY);
  }

  public static long toTimestamp(String text) throws EvaluationException {
    Matcher parts = DATE_AND_TIME.matcher(text.strip());
    try {
      if (parts.matches()) {
        return TimeFunctions.microsOf(
            LocalDate.parse(parts.group(1))
                .atTime(LocalTime.parse(Objects.requireNonNullElse(parts.group(2), "00:00")))
                .toInstant(ZoneOffset.of(Objects.requireNonNullElse(parts.group(3), "Z"))));
      }
    } catch (DateTimeException e) {
      throw EvaluationException.unreadable(text, "date or timestamp");
    }
    throw EvaluationException.unreadable(text, "date or timestamp, such as 2024-03-31 14:05:00");
  }
}
