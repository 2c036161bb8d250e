package dev.apus.files;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the text of a cell as a value of a field's type. */
final class Cells {
  interface Parser {
    /** Returns null if the value is missing. */
    @Nullable Object parse(char[] chars, int from, int to, Numbers numbers) throws Unreadable;
  }

  private static final Map<String, Boolean> BOOLEANS =
      Map.of("true", true, "false", false, "yes", true, "no", false, "1", true, "0", false);

  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendPattern("[['T'][ ]")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[ ]")
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .optionalEnd()
          .appendPattern("['UTC']['['VV']']]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  /** Nearly every time has this shape, perhaps with a Z, and is read without the formatter. */
  private static final String USUAL_TIME = "0000-00-00T00:00:00";

  private Cells() {}

  /** Returns null if the type is not supported. */
  static @Nullable Parser parserOf(Class<?> type) {
    if (type == String.class) {
      return (chars, from, to, numbers) ->
          isMissing(chars, from, to) ? null : text(chars, from, to);
    }
    Parser parser = parserOfTrimmed(MethodType.methodType(type).wrap().returnType());
    if (parser == null) {
      return null;
    }
    return (chars, from, to, numbers) -> {
      int start = skipLeadingSpace(chars, from, to);
      int end = skipTrailingSpace(chars, start, to);
      return isMissing(chars, start, end) ? null : parser.parse(chars, start, end, numbers);
    };
  }

  static int skipLeadingSpace(char[] chars, int from, int to) {
    int at = from;
    while (at < to && isSpace(chars[at])) {
      at++;
    }
    return at;
  }

  static int skipTrailingSpace(char[] chars, int from, int to) {
    int at = to;
    while (at > from && isSpace(chars[at - 1])) {
      at--;
    }
    return at;
  }

  static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\u00A0';
  }

  private static @Nullable Parser parserOfTrimmed(Class<?> type) {
    if (type == Double.class) {
      return (chars, from, to, numbers) -> numbers.readDouble(chars, from, to);
    } else if (type == Long.class) {
      return (chars, from, to, numbers) -> numbers.readLong(chars, from, to);
    } else if (type == Integer.class) {
      return (chars, from, to, numbers) -> numbers.readInt(chars, from, to);
    } else if (type == BigDecimal.class) {
      return (chars, from, to, numbers) -> numbers.readDecimal(text(chars, from, to));
    } else if (type == Instant.class) {
      return (chars, from, to, numbers) -> instant(chars, from, to);
    } else if (type == LocalDate.class) {
      return (chars, from, to, numbers) -> date(text(chars, from, to));
    } else if (type == Boolean.class) {
      return oneOf(BOOLEANS, "is not true or false");
    } else if (type.isEnum()) {
      Map<String, Object> constants = new HashMap<>();
      for (Object constant : type.getEnumConstants()) {
        String name = ((Enum<?>) constant).name();
        constants.put(name, constant);
        constants.putIfAbsent(name.toLowerCase(Locale.ROOT), constant);
      }
      return oneOf(constants, "is not one of " + Arrays.toString(type.getEnumConstants()));
    }
    return null;
  }

  private static Parser oneOf(Map<String, ?> values, String complaint) {
    return (chars, from, to, numbers) -> {
      String name = text(chars, from, to);
      Object value = values.get(values.containsKey(name) ? name : name.toLowerCase(Locale.ROOT));
      if (value == null) {
        throw new Unreadable(complaint);
      }
      return value;
    };
  }

  private static Instant instant(char[] chars, int from, int to) throws Unreadable {
    try {
      if (isUsualTime(chars, from, to)) {
        return LocalDateTime.of(
                100 * pair(chars, from) + pair(chars, from + 2),
                pair(chars, from + 5),
                pair(chars, from + 8),
                pair(chars, from + 11),
                pair(chars, from + 14),
                pair(chars, from + 17))
            .toInstant(ZoneOffset.UTC);
      }
      TemporalAccessor parsed = TIME.parse(withDashes(text(chars, from, to)));
      if (parsed.query(TemporalQueries.zone()) != null) {
        return Instant.from(parsed);
      }
      boolean hasTime = parsed.query(TemporalQueries.localTime()) != null;
      return (hasTime ? LocalDateTime.from(parsed) : LocalDate.from(parsed).atStartOfDay())
          .toInstant(ZoneOffset.UTC);
    } catch (DateTimeException e) {
      throw new Unreadable("is not a time such as 2024-03-31T14:05:00Z");
    }
  }

  private static LocalDate date(String text) throws Unreadable {
    try {
      return LocalDate.parse(withDashes(text));
    } catch (DateTimeException e) {
      throw new Unreadable("is not a date such as 2024-03-31");
    }
  }

  /** With the year first, slashes leave no doubt about the order of month and day. */
  private static String withDashes(String text) {
    return text.startsWith("/", 4) && text.startsWith("/", 7)
        ? text.substring(0, 8).replace('/', '-') + text.substring(8)
        : text;
  }

  private static boolean isUsualTime(char[] chars, int from, int to) {
    if (to - from - (chars[to - 1] == 'Z' ? 1 : 0) != USUAL_TIME.length()) {
      return false;
    }
    for (int i = 0; i < USUAL_TIME.length(); i++) {
      char shape = USUAL_TIME.charAt(i);
      char c = chars[from + i];
      if (!(shape == '0' ? c >= '0' && c <= '9' : c == shape || (shape == 'T' && c == ' '))) {
        return false;
      }
    }
    return true;
  }

  private static int pair(char[] digits, int at) {
    return 10 * (digits[at] - '0') + (digits[at + 1] - '0');
  }

  private static boolean isMissing(char[] chars, int from, int to) {
    return from == to || (to - from == 2 && chars[from] == 'N' && chars[from + 1] == 'A');
  }

  private static String text(char[] chars, int from, int to) {
    return new String(chars, from, to - from);
  }
}
