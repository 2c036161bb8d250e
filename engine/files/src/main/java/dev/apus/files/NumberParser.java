package dev.apus.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.apus.ApusException;
import java.math.BigDecimal;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the numbers of one file, with a decimal point or comma and perhaps with grouped thousands.
 * Only a number such as 1,234 can be taken in two ways. It is judged by the mark that the file's
 * other numbers have shown.
 */
final class NumberParser {
  static final char UNKNOWN_MARK = '\0';

  /** Bounds both length and exponent, since the cost of arithmetic grows faster than either. */
  static final int MAX_DIGITS = 1000;

  static final int DIGITS_THAT_FIT_A_LONG = 18;

  /** The numbers that could be either. */
  static final Pattern DOUBTFUL = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");

  /** So many digits and their power of ten are exact doubles, so one division rounds correctly. */
  private static final int DIGITS_THAT_FIT_A_DOUBLE = 15;

  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> 10 * power).limit(16).toArray();
  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(?=[.,]?\\d)\\d*+(?:(?<mark>[.,])\\d*+)?(?:[eE][+-]?\\d{1,9})?");
  private static final Pattern GROUPED =
      Pattern.compile(
          "[+-]?[1-9]\\d{0,2}(?<gap>[.,'\u2019\\h])\\d{3}(?:\\k<gap>\\d{3})*+(?:(?!\\k<gap>)(?<mark>[.,])\\d++)?");
  private static final String DOUBT =
      "could have decimals or grouped thousands. Give the decimal mark with --decimal-mark or CsvSource.decimalMark";

  private static final char BOTH_MARKS = 'b';

  /** In place of a mark that no number has shown, but that the first edition has guessed. */
  private static final char GUESSED_POINT = 'p';

  private static final char GUESSED_COMMA = 'c';

  /** In place of a separator, when the user has given the mark. */
  private static final char GIVEN = Character.MAX_VALUE;

  /** What the numbers have shown so far. Positions hold it. */
  char decimalMark;

  private final char separator;
  private final boolean guesses;

  NumberParser(char separator, char mark, boolean guesses) {
    this.separator = separator;
    this.guesses = guesses;
    decimalMark = mark;
  }

  static NumberParser withMark(char mark) {
    return new NumberParser(GIVEN, mark, /* guesses= */ false);
  }

  static char checked(char mark) {
    if (mark != '.' && mark != ',') {
      throw new ApusException("A decimal mark must be a point or a comma.");
    }
    return mark;
  }

  static boolean isMark(char mark) {
    return Set.of(UNKNOWN_MARK, '.', ',', BOTH_MARKS, GUESSED_POINT, GUESSED_COMMA).contains(mark);
  }

  void setMark(char mark) {
    decimalMark = mark;
  }

  boolean knowsMark() {
    return decimalMark == '.' || decimalMark == ',';
  }

  /** Whether a cell could be read if only the mark were known. */
  boolean isInDoubt(BadCellException problem) {
    return !guesses && problem.complaint().endsWith(DOUBT);
  }

  /** Reads a short number that can show nothing new about the file's mark, and no other. */
  @Nullable Object readPlain(Class<?> type, byte[] bytes, int from, int to) {
    int negative = bytes[from] == '-' ? 1 : 0;
    int count = to - from - negative;
    int decimals = -1;
    long digits = 0;
    for (int at = from + negative; at < to; at++) {
      int unit = bytes[at];
      if (unit >= '0' && unit <= '9') {
        digits = 10 * digits + (unit - '0');
      } else if (unit == decimalMark && decimals < 0 && knowsMark()) {
        decimals = to - at - 1;
        count--;
      } else {
        return null;
      }
    }
    if (type == BigDecimal.class && count > 0 && count <= DIGITS_THAT_FIT_A_LONG) {
      return BigDecimal.valueOf(negative == 1 ? -digits : digits, Math.max(0, decimals));
    }
    if (type == Long.class && count > 0 && count <= DIGITS_THAT_FIT_A_LONG && decimals < 0) {
      return negative == 1 ? -digits : digits;
    }
    if (count <= 0 || count > DIGITS_THAT_FIT_A_DOUBLE) {
      return null;
    }
    double value = (1 - 2 * negative) * (digits / POWERS_OF_TEN[Math.max(0, decimals)]);
    if (type == Double.class) {
      return value;
    }
    if (type == Long.class && (double) (long) value == value) {
      return (long) value;
    }
    return type == Integer.class && (int) value == value ? Integer.valueOf((int) value) : null;
  }

  /** Reads a cell that is not empty as a double, a long, an int or a {@code BigDecimal}. */
  Object read(Class<?> type, String cell) throws BadCellException {
    byte[] bytes = cell.getBytes(ISO_8859_1);
    Object plain = readPlain(type, bytes, 0, bytes.length);
    if (plain != null) {
      return plain;
    }
    String number = normalise(cell, /* whole= */ type == Long.class || type == Integer.class);
    if (type == Double.class) {
      double value = Double.parseDouble(number);
      return inRange(value, Double.isFinite(value));
    }
    BigDecimal value = new BigDecimal(number);
    inRange(value, Math.abs(value.scale()) <= MAX_DIGITS);
    if (type == BigDecimal.class) {
      return value;
    }
    if (value.scale() > 0 && value.stripTrailingZeros().scale() > 0) {
      throw new BadCellException("is not a whole number");
    }
    int bits = value.toBigInteger().bitLength();
    return type == Long.class
        ? inRange(value.longValue(), bits < Long.SIZE)
        : inRange(value.intValue(), bits < Integer.SIZE);
  }

  /** Respells a number as Java reads it. */
  private String normalise(String cell, boolean whole) throws BadCellException {
    if (cell.length() > MAX_DIGITS) {
      throw new BadCellException("is too long for a number");
    }
    String text = cell.replace('\u2212', '-');
    Matcher plain = PLAIN.matcher(text);
    if (plain.matches()) {
      String mark = plain.group("mark");
      if (mark != null && DOUBTFUL.matcher(text).matches()) {
        return text.replace(mark, groupsThousands(mark.charAt(0), whole) ? "" : ".");
      }
      learn(mark);
      return text.replace(',', '.');
    }
    Matcher grouped = GROUPED.matcher(text);
    if (!grouped.matches()) {
      throw new BadCellException("is not a number");
    }
    String gap = grouped.group("gap");
    boolean gapShowsMark = !guesses && ".,".contains(gap);
    learn(gapShowsMark ? ".,".replace(gap, "") : grouped.group("mark"));
    return text.replace(gap, "").replace(',', '.');
  }

  private boolean groupsThousands(char mark, boolean whole) throws BadCellException {
    if (separator == ',' && mark == ',' && (whole ? decimalMark != ',' : decimalMark == '.')) {
      return true;
    }
    if (guesses) {
      return guessesThousands(mark, whole);
    }
    if (separator == ',' && mark == '.') {
      learn(".");
      return false;
    }
    if (!knowsMark()) {
      throw new BadCellException(DOUBT);
    }
    return mark != decimalMark;
  }

  private boolean guessesThousands(char mark, boolean whole) throws BadCellException {
    boolean isDecimal =
        decimalMark == UNKNOWN_MARK
            ? mark == '.' || separator == ';'
            : guessOf(mark) == decimalMark;
    if (mark != decimalMark && (whole || !isDecimal)) {
      throw new BadCellException(DOUBT);
    }
    decimalMark = decimalMark == UNKNOWN_MARK ? guessOf(mark) : decimalMark;
    return false;
  }

  private void learn(@Nullable String shown) throws BadCellException {
    if (shown == null || separator == GIVEN || (guesses && knowsMark())) {
      return;
    }
    char mark = shown.charAt(0);
    boolean agrees =
        decimalMark == UNKNOWN_MARK || decimalMark == mark || decimalMark == guessOf(mark);
    if (!agrees && guesses) {
      throw new BadCellException("has another decimal mark than the numbers above, which " + DOUBT);
    }
    decimalMark = agrees ? mark : BOTH_MARKS;
  }

  private static char guessOf(char mark) {
    return mark == '.' ? GUESSED_POINT : GUESSED_COMMA;
  }

  private static Object inRange(Object value, boolean isInRange) throws BadCellException {
    if (!isInRange) {
      throw new BadCellException("is out of range");
    }
    return value;
  }
}
