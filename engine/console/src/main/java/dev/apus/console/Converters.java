package dev.apus.console;

import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The syntax and range of options' values. */
final class Converters {
  private Converters() {}

  /** A length of time above zero, such as {@code 100ms}. */
  static final class Interval implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return Durations.parse(text)
          .filter(length -> !length.isZero())
          .orElseThrow(
              () -> refusal(text, "a duration above 0, such as 100ms, 5s, 10m, 19h or 1d"));
    }
  }

  static Duration duration(String text) {
    return Durations.parse(text)
        .orElseThrow(() -> refusal(text, "a duration, such as 100ms, 5s, 10m, 19h or 1d"));
  }

  static ZoneId zone(String text) {
    try {
      return ZoneId.of(text);
    } catch (DateTimeException e) {
      throw refusal(text, "a time zone, such as Europe/Berlin, UTC or +02:00");
    }
  }

  /** An ISO-8601 time. One that names no zone is in UTC. */
  static final class Time implements ITypeConverter<Instant> {
    @Override
    public Instant convert(String text) {
      try {
        TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parse(text.replace(' ', 'T'));
        return time.isSupported(ChronoField.INSTANT_SECONDS)
            ? Instant.from(time)
            : LocalDateTime.from(time).toInstant(ZoneOffset.UTC);
      } catch (DateTimeException e) {
        throw refusal(text, "a time, such as 2026-03-01T12:00:00Z or 2026-03-01T13:00+01:00");
      }
    }
  }

  /** A port, perhaps after a host. */
  static final class ListenAddressConverter implements ITypeConverter<ListenAddress> {
    @Override
    public ListenAddress convert(String text) {
      return ListenAddress.parse(text)
          .orElseThrow(() -> refusal(text, "a port, or HOST:PORT, such as 8080 or 0.0.0.0:8080"));
    }
  }

  /** One character, or a name for the tab, which is hard to type. */
  static final class Separator implements ITypeConverter<Character> {
    @Override
    public Character convert(String text) {
      if (text.equals("tab") || text.equals("\\t")) {
        return '\t';
      }
      if (text.length() != 1) {
        throw refusal(text, "one character, or 'tab'");
      }
      return text.charAt(0);
    }
  }

  static final class CharacterSet implements ITypeConverter<Charset> {
    @Override
    public Charset convert(String text) {
      try {
        return Charset.forName(text);
      } catch (IllegalArgumentException e) {
        throw refusal(text, "a character set, such as UTF-8, windows-1252 or Shift_JIS");
      }
    }
  }

  /** A whole number from 0. */
  static final class CountConverter implements ITypeConverter<Integer> {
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
  static final class RateConverter implements ITypeConverter<Double> {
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
