package dev.apus.files;

import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the text of a cell as a value of a field's type. */
final class CellParsers {
  static final String MISSING = " is missing";

  interface Parser {
    /** Returns null if the value is missing, which text never is by itself. */
    @Nullable Object parse(String cell, NumberParser numbers) throws BadCellException;
  }

  private static final Map<String, Boolean> BOOLEANS =
      Map.of("true", true, "false", false, "yes", true, "no", false, "1", true, "0", false);
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  private CellParsers() {}

  /** Returns null if the type, which is no primitive, is not supported. */
  static @Nullable Parser parserOf(Class<?> type, ReadOptions options) {
    if (type == String.class) {
      return (cell, numbers) -> cell;
    }
    Parser parser =
        type == Instant.class ? new TimeFormat(options).parser() : parserOfTrimmed(type);
    if (parser == null) {
      return null;
    }
    boolean hasNa = !options.isFirstEdition && constantsOf(type).containsKey("NA");
    return (cell, numbers) -> {
      String text = trimmed(cell);
      return text.isEmpty() || (text.equals("NA") && !hasNa) ? null : parser.parse(text, numbers);
    };
  }

  /** A value that is more often a mistake than meant, so that only quotes make it count. */
  static @Nullable Object extreme(Type type, String cell) {
    if (type == Double.class && NOT_FINITE.contains(cell)) {
      return Double.valueOf(cell);
    }
    try {
      return type == Instant.class && (cell.startsWith("+") || cell.startsWith("-"))
          ? Instant.parse(cell)
          : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  static String trimmed(String cell) {
    int from = 0;
    int to = cell.length();
    while (from < to && isSpace(cell.charAt(from))) {
      from++;
    }
    while (from < to && isSpace(cell.charAt(to - 1))) {
      to--;
    }
    return cell.substring(from, to);
  }

  static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\u00A0';
  }

  private static @Nullable Parser parserOfTrimmed(Class<?> type) {
    if (Set.of(Double.class, Long.class, Integer.class, BigDecimal.class).contains(type)) {
      return (cell, numbers) -> numbers.read(type, cell);
    } else if (type == LocalDate.class) {
      return (cell, numbers) -> date(cell);
    } else if (type == Boolean.class) {
      return oneOf(BOOLEANS, "is not true or false");
    }
    String complaint = "is not one of " + Arrays.toString(type.getEnumConstants());
    return type.isEnum() ? oneOf(constantsOf(type), complaint) : null;
  }

  private static Map<String, Object> constantsOf(Class<?> type) {
    Map<String, Object> constants = new HashMap<>();
    for (Object constant : type.isEnum() ? type.getEnumConstants() : new Object[0]) {
      String name = ((Enum<?>) constant).name();
      constants.put(name, constant);
      constants.putIfAbsent(name.toLowerCase(Locale.ROOT), constant);
    }
    return constants;
  }

  private static Parser oneOf(Map<String, ?> values, String complaint) {
    return (name, numbers) -> {
      Object value = values.get(values.containsKey(name) ? name : name.toLowerCase(Locale.ROOT));
      if (value == null) {
        throw new BadCellException(complaint);
      }
      return value;
    };
  }

  private static LocalDate date(String text) throws BadCellException {
    try {
      return LocalDate.parse(TimeFormat.withDashes(text));
    } catch (DateTimeException e) {
      throw new BadCellException("is not a date such as 2024-03-31");
    }
  }
}
