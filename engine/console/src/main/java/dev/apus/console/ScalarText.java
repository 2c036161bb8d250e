package dev.apus.console;

import static java.util.Map.entry;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the values that have no parts. Nothing is rounded, wrapped round or guessed. */
final class ScalarText {
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  private record Syntax(String wanted, Function<String, Object> parse) {}

  private static final Map<Class<?>, Syntax> SYNTAXES =
      Map.ofEntries(
          entry(String.class, new Syntax("text", text -> text)),
          entry(Character.class, new Syntax("one character", ScalarText::character)),
          entry(Boolean.class, new Syntax("true or false", ScalarText::truth)),
          entry(Byte.class, new Syntax("a whole number of 8 bits", Byte::valueOf)),
          entry(Short.class, new Syntax("a whole number of 16 bits", Short::valueOf)),
          entry(Integer.class, new Syntax("a whole number of 32 bits", Integer::valueOf)),
          entry(Long.class, new Syntax("a whole number of 64 bits", Long::valueOf)),
          entry(BigInteger.class, new Syntax("a whole number", BigInteger::new)),
          entry(Float.class, new Syntax("a number of 32 bits", text -> real(text, Float::valueOf))),
          entry(Double.class, new Syntax("a number", text -> real(text, Double::valueOf))),
          entry(BigDecimal.class, new Syntax("a number", BigDecimal::new)),
          entry(UUID.class, new Syntax("a UUID", ScalarText::uuid)),
          entry(Duration.class, new Syntax("a duration such as PT1H30M", Duration::parse)),
          entry(Instant.class, new Syntax("a time such as 2026-03-01T12:00:00Z", Instant::parse)),
          entry(LocalDate.class, new Syntax("a date such as 2026-03-01", LocalDate::parse)),
          entry(LocalTime.class, new Syntax("a time such as 12:00:00", LocalTime::parse)),
          entry(
              LocalDateTime.class,
              new Syntax("a time such as 2026-03-01T12:00", LocalDateTime::parse)),
          entry(
              OffsetDateTime.class,
              new Syntax("a time such as 2026-03-01T12:00+01:00", OffsetDateTime::parse)),
          entry(
              ZonedDateTime.class,
              new Syntax(
                  "a time such as 2026-03-01T12:00+01:00[Europe/Berlin]", ZonedDateTime::parse)));

  private ScalarText() {}

  static boolean reads(Class<?> type) {
    return type.isEnum() || SYNTAXES.containsKey(type);
  }

  static Object parse(Class<?> type, String text) {
    Syntax syntax = SYNTAXES.get(type);
    if (syntax == null) {
      return Stream.of(type.getEnumConstants())
          .filter(constant -> ((Enum<?>) constant).name().equals(text))
          .findAny()
          .orElseThrow(
              () ->
                  refusal(
                      text,
                      "one of "
                          + Stream.of(type.getEnumConstants())
                              .map(constant -> ((Enum<?>) constant).name())
                              .toList()));
    }
    try {
      return syntax.parse.apply(text);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw refusal(text, syntax.wanted);
    }
  }

  private static Object character(String text) {
    require(text.length() == 1);
    return text.charAt(0);
  }

  private static Object truth(String text) {
    require(text.equals("true") || text.equals("false"));
    return Boolean.valueOf(text);
  }

  /** Java would also take {@code 1d}, and make too large a number infinite. */
  private static Object real(String text, Function<String, Number> parse) {
    Number number = parse.apply(text);
    require(
        Double.isFinite(number.doubleValue())
            ? DECIMAL.matcher(text).matches()
            : text.equals(number.toString()));
    return number;
  }

  /** Java would also take {@code 1-2-3-4-5}. */
  private static Object uuid(String text) {
    UUID id = UUID.fromString(text);
    require(id.toString().equalsIgnoreCase(text));
    return id;
  }

  private static void require(boolean isRight) {
    if (!isRight) {
      throw new IllegalArgumentException();
    }
  }

  private static BadValueException refusal(String text, String wanted) {
    return new BadValueException(BadValueException.quoted(text) + " is not " + wanted);
  }
}
