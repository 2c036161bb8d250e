package dev.apus.files;

import dev.apus.ApusException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the text of a cell as an instant. Without a pattern, it takes forms that leave no doubt.
 */
record TimeFormat(ReadOptions options) {
  static final String AMBIGUOUS =
      "can be read as more than one time. Give its pattern with --time-format or the source's timePattern,"
          + " such as 'dd/MM/yyyy HH:mm', 'MM/dd/yyyy', epoch-seconds or epoch-millis";

  private static final Instant YEAR_0 = Instant.parse("0000-01-01T00:00:00Z");
  private static final Instant YEAR_10000 = Instant.parse("+10000-01-01T00:00:00Z");

  /** The units since 1970, each a thousandth of the last. */
  private static final List<String> UNITS =
      List.of("epoch-seconds", "epoch-millis", "epoch-micros", "epoch-nanos");

  private static final DateTimeFormatter ISO =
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

  /** Nearly every time has this shape, and is read without the formatter, which is slow. */
  private static final String USUAL = "0000-00-00T00:00:00Z";

  private static final Pattern NUMBER = Pattern.compile("(-?)([0-9]{1,19})([.,][0-9]{1,9})?");
  private static final Pattern YEAR_LAST =
      Pattern.compile("[0-9]{1,2}([/.-])[0-9]{1,2}\\1[0-9]{2,4}([ T,].*)?");
  private static final Pattern DATE_AND_HOUR =
      Pattern.compile("(19|20)[0-9]{2}(0[1-9]|1[0-2])[0-3][0-9][0-2][0-9]");

  /** Throws if the pattern is malformed. */
  CellParsers.Parser parser() {
    String pattern = options.timePattern;
    if (pattern == null) {
      return (cell, numbers) -> read(cell);
    }
    if (UNITS.contains(pattern)) {
      return (cell, numbers) -> sinceEpoch(cell, UNITS.indexOf(pattern));
    }
    DateTimeFormatter formatter = formatterOf(pattern);
    String complaint = "is not a time of the pattern '" + pattern + "'";
    return (cell, numbers) -> parse(cell, formatter, complaint);
  }

  /** Whether text is a date whose day and month could be either way round. */
  static boolean needsPattern(String text) {
    return YEAR_LAST.matcher(text).matches();
  }

  /** With the year first, slashes leave no doubt about the order of month and day. */
  static String withDashes(String text) {
    return text.startsWith("/", 4) && text.startsWith("/", 7)
        ? text.substring(0, 8).replace('/', '-') + text.substring(8)
        : text;
  }

  private Instant read(String text) throws BadCellException {
    String complaint = "is not a time such as 2024-03-31T14:05:00Z. Other forms need a pattern";
    if (isUsual(text)) {
      IntUnaryOperator pair = at -> Integer.parseInt(text, at, at + 2, 10);
      try {
        LocalDateTime local =
            LocalDate.of(Integer.parseInt(text, 0, 4, 10), pair.applyAsInt(5), pair.applyAsInt(8))
                .atTime(pair.applyAsInt(11), pair.applyAsInt(14), pair.applyAsInt(17));
        ZoneId zone = text.endsWith("Z") ? ZoneOffset.UTC : options.zone;
        return zone instanceof ZoneOffset offset
            ? local.toInstant(offset)
            : local.atZone(zone).toInstant();
      } catch (DateTimeException e) {
        throw new BadCellException(complaint);
      }
    }
    Matcher number = NUMBER.matcher(text);
    if (number.matches()) {
      // The number of digits tells the units apart, and all of them from most compact dates.
      int digits = number.group(2).length();
      int unit = List.of(10, 13, 16, 19).indexOf(digits == 9 ? 10 : digits);
      boolean mayBeDate = options.isWary && unit != 1 && DATE_AND_HOUR.matcher(text).lookingAt();
      if (unit >= 0 && !mayBeDate && (unit < 2 || !options.isFirstEdition)) {
        return sinceEpoch(text, unit);
      }
    }
    if (number.matches() || YEAR_LAST.matcher(text).matches()) {
      throw new BadCellException(AMBIGUOUS);
    }
    return parse(withDashes(text), ISO, complaint);
  }

  /** The T may be a space, and the Z may be left out. */
  private static boolean isUsual(String text) {
    boolean fits = text.length() == USUAL.length() || text.length() == USUAL.length() - 1;
    for (int at = 0; fits && at < text.length(); at++) {
      char due = USUAL.charAt(at);
      char found = text.charAt(at);
      fits =
          due == '0' ? found >= '0' && found <= '9' : found == due || (due == 'T' && found == ' ');
    }
    return fits;
  }

  private Instant parse(String text, DateTimeFormatter formatter, String complaint)
      throws BadCellException {
    try {
      TemporalAccessor parsed = formatter.parse(text);
      if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
        return withinRange(Instant.from(parsed));
      }
      ZoneId named = parsed.query(TemporalQueries.zone());
      ZoneId place =
          named != null
              ? named
              : text.toUpperCase(Locale.ROOT).endsWith("UTC") ? ZoneOffset.UTC : options.zone;
      // Parts that do not add up to a time, such as hh without a, must not pass for midnight.
      boolean hasTime =
          Stream.of(ChronoField.values())
              .anyMatch(field -> field.isTimeBased() && parsed.isSupported(field));
      return withinRange(
          (hasTime
                  ? LocalDateTime.from(parsed).atZone(place)
                  : LocalDate.from(parsed).atStartOfDay(place))
              .toInstant());
    } catch (DateTimeException e) {
      throw new BadCellException(complaint);
    }
  }

  private static Instant sinceEpoch(String text, int unit) throws BadCellException {
    if (!NUMBER.matcher(text).matches()) {
      throw new BadCellException(
          "is not a number of " + UNITS.get(unit).replace("epoch-", "") + " since 1970");
    }
    BigDecimal seconds = new BigDecimal(text.replace(',', '.')).movePointLeft(3 * unit);
    // One that is too large for an Instant need only stay out of range.
    long whole =
        seconds.min(BigDecimal.valueOf(1L << 40)).max(BigDecimal.valueOf(-1L << 40)).longValue();
    return withinRange(
        Instant.ofEpochSecond(
            whole, seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue()));
  }

  /** A mistaken unit gives such a year, and one such record would make all that follow it late. */
  private static Instant withinRange(Instant time) throws BadCellException {
    if (time.isBefore(YEAR_0) || !time.isBefore(YEAR_10000)) {
      throw new BadCellException("is not in the years 0 to 9999");
    }
    return time;
  }

  private static DateTimeFormatter formatterOf(String pattern) {
    try {
      return new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern(pattern)
          .parseDefaulting(ChronoField.ERA, 1)
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException e) {
      throw new ApusException(
          "'%s' is not a pattern for times (%s). Give one such as 'dd/MM/yyyy HH:mm:ss', or one of %s."
              .formatted(pattern, e.getMessage(), String.join(", ", UNITS)),
          e);
    }
  }
}
