package dev.apus.files;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells which type holds a cell without loss. */
final class CellTypes {

  /** What a number would not give back: a code's zeros, a telephone's plus, an IP address. */
  private static final Pattern LOOKS_LIKE_A_CODE =
      Pattern.compile("[-+\u2212]?0\\d.*|\\+[\\d\\h]{8,}|\\d+(\\.\\d{3}){3}");

  private static final Pattern WHOLE = Pattern.compile("[-+\u2212]?\\d+");

  private final CellParsers.Parser times;
  private final CellParsers.Parser dates;
  private final boolean hasTimePattern;

  CellTypes(ReadOptions options) {
    times = requireNonNull(CellParsers.parserOf(Instant.class, options));
    dates = requireNonNull(CellParsers.parserOf(LocalDate.class, options));
    hasTimePattern = options.timePattern != null;
  }

  /** The narrowest type that holds all that both do. */
  static Class<?> widest(Class<?> first, Class<?> second) {
    if (first == second) {
      return first;
    }
    Set<Class<?>> both = Set.of(first, second);
    if (both.equals(Set.of(Long.class, BigDecimal.class))) {
      return BigDecimal.class;
    }
    return both.equals(Set.of(LocalDate.class, Instant.class)) ? Instant.class : String.class;
  }

  /** Returns null for a cell that is missing in any column but one of text. */
  @Nullable Class<?> of(String cell) {
    String text = CellParsers.trimmed(cell);
    if (text.isEmpty() || text.equals("NA")) {
      return null;
    }
    Class<?> plain = ofPlainNumber(text);
    if (plain != null) {
      return plain;
    }
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Boolean.class;
    }
    boolean beginsAsNumber = "0123456789+-.,\u2212".indexOf(text.charAt(0)) >= 0;
    if (!beginsAsNumber && !hasTimePattern) {
      return String.class;
    }
    // Any number can be read with a given mark. Which one the file has is settled later.
    if (text.indexOf(':') < 0 && parses(text, BigDecimal.class)) {
      boolean isLong = WHOLE.matcher(text).matches() && parses(text, Long.class);
      return LOOKS_LIKE_A_CODE.matcher(text).matches()
          ? String.class
          : isLong ? Long.class : BigDecimal.class;
    }
    if (text.length() == "2024-03-31".length() && !hasTimePattern && valueOf(dates, text) != null) {
      return LocalDate.class;
    }
    return valueOf(times, text) instanceof Instant time && isInMicros(time)
        ? Instant.class
        : String.class;
  }

  /** A column's parser, or null if no cell can be read as its type. */
  CellParsers.@Nullable Parser parserOf(FileColumn column, ReadOptions options) {
    CellParsers.Parser parser = CellParsers.parserOf(column.type(), options);
    Function<Class<?>, String> advice = column.advice;
    if (parser == null || column.type() == String.class) {
      return parser;
    }
    if (advice == null) {
      return (cell, numbers) -> inMicros(parser.parse(cell, numbers));
    }
    return (cell, numbers) -> {
      try {
        Object value = parser.parse(cell, numbers);
        if (value == null || isLossless(value, CellParsers.trimmed(cell))) {
          return value;
        }
      } catch (BadCellException e) {
        if (numbers.isInDoubt(e)) {
          throw e;
        }
      }
      Class<?> wider = widest(column.type(), Objects.requireNonNullElse(of(cell), String.class));
      throw BadCellException.fatal(
          "does not fit the type that was guessed. "
              + advice.apply(wider == column.type() ? String.class : wider));
    };
  }

  private static boolean isLossless(Object value, String text) {
    if (value instanceof Number) {
      return !LOOKS_LIKE_A_CODE.matcher(text).matches();
    }
    if (value instanceof Instant time) {
      return isInMicros(time) && (text.indexOf(':') >= 0 || !WHOLE.matcher(text).matches());
    }
    return !(value instanceof Boolean) || text.equalsIgnoreCase(value.toString());
  }

  private static @Nullable Object inMicros(@Nullable Object value) {
    return value instanceof Instant time ? time.truncatedTo(ChronoUnit.MICROS) : value;
  }

  private static boolean isInMicros(Instant time) {
    return time.equals(inMicros(time));
  }

  /** The type of a number such as -12 or 0.5. Most cells are such, and are spared the patterns. */
  private static @Nullable Class<?> ofPlainNumber(String text) {
    int first = text.charAt(0) == '-' ? 1 : 0;
    int point = text.indexOf('.');
    for (int at = first; at < text.length(); at++) {
      if (at != point && (text.charAt(at) < '0' || text.charAt(at) > '9')) {
        return null;
      }
    }
    int whole = (point < 0 ? text.length() : point) - first;
    boolean isPlain =
        text.length() <= NumberParser.DIGITS_THAT_FIT_A_LONG
            && (whole == 1 || (whole > 1 && text.charAt(first) != '0'));
    return !isPlain ? null : point < 0 ? Long.class : BigDecimal.class;
  }

  private static boolean parses(String text, Class<?> number) {
    return valueOf((cell, numbers) -> numbers.read(number, cell), text) != null;
  }

  private static @Nullable Object valueOf(CellParsers.Parser parser, String text) {
    try {
      return parser.parse(text, NumberParser.withMark('.'));
    } catch (BadCellException e) {
      return null;
    }
  }
}
