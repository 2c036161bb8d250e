package dev.apus.console;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The syntax and range of options' values. */
final class Converters {
  private Converters() {}

  /** A length of time above zero, such as {@code 100ms}. */
  static final class Interval implements ITypeConverter<Duration> {
    private static final Pattern SYNTAX = Pattern.compile("0*([1-9]\\d{0,8})([a-z]+)");
    private static final Map<String, ChronoUnit> UNITS =
        Map.of(
            "ms", ChronoUnit.MILLIS,
            "s", ChronoUnit.SECONDS,
            "m", ChronoUnit.MINUTES,
            "h", ChronoUnit.HOURS,
            "d", ChronoUnit.DAYS);

    @Override
    public Duration convert(String text) {
      Matcher parts = SYNTAX.matcher(text);
      ChronoUnit unit = parts.matches() ? UNITS.get(parts.group(2)) : null;
      if (unit == null) {
        throw refusal(text, "a duration above 0, such as 100ms, 5s, 10m, 19h or 1d");
      }
      return Duration.of(Long.parseLong(parts.group(1)), unit);
    }
  }

  /** A whole number from 0. */
  static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return wholeNumber(text, 0);
    }
  }

  /** A whole number from 1. */
  static final class PositiveCount implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return wholeNumber(text, 1);
    }
  }

  /** A number above zero, which may have a fraction. */
  static final class Rate implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      double rate = text.matches("\\d+(\\.\\d+)?([eE]\\d)?") ? Double.parseDouble(text) : 0;
      if (rate == 0) {
        throw refusal(text, "a number above 0");
      }
      return rate;
    }
  }

  private static int wholeNumber(String text, int least) {
    long number = text.matches("\\d{1,10}") ? Long.parseLong(text) : -1;
    if (number < least || number > Integer.MAX_VALUE) {
      throw refusal(text, "a whole number of " + least + " or more");
    }
    return (int) number;
  }

  private static TypeConversionException refusal(String text, String wanted) {
    return new TypeConversionException("'" + text + "' is not " + wanted);
  }
}
