package dev.apus.internal.sql.function;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The functions on text. They count code points, and positions from 1. */
public final class TextFunctions {
  /** The most characters that a function makes by repeating others. */
  private static final int MAX_LENGTH = 1 << 24;

  private static final Pattern POSIX_CLASS = Pattern.compile("\\[:([a-zA-Z]+):]");

  private TextFunctions() {}

  public static String concat(String a, String b) {
    return a.concat(b);
  }

  public static long length(String text) {
    return text.codePointCount(0, text.length());
  }

  public static long octetLength(String text) {
    return text.getBytes(StandardCharsets.UTF_8).length;
  }

  public static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  public static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  public static String initcap(String text) {
    StringBuilder result = new StringBuilder();
    boolean isInWord = false;
    for (int point : text.codePoints().toArray()) {
      result.appendCodePoint(
          isInWord ? Character.toLowerCase(point) : Character.toUpperCase(point));
      isInWord = Character.isLetterOrDigit(point);
    }
    return result.toString();
  }

  public static String substring(String text, long start) {
    return text.substring(offset(text, Math.max(1, start) - 1));
  }

  public static String substring(String text, long start, long count) throws EvaluationException {
    if (count < 0) {
      throw new EvaluationException("a substring has a negative length");
    }
    long end = start > Long.MAX_VALUE - count ? Long.MAX_VALUE : start + count;
    return text.substring(offset(text, Math.max(1, start) - 1), offset(text, Math.max(1, end) - 1));
  }

  /** A negative count leaves out so many at the other end. */
  public static String left(String text, long count) {
    return text.substring(0, offset(text, count < 0 ? length(text) + count : count));
  }

  public static String right(String text, long count) {
    return text.substring(offset(text, count < 0 ? -(count + 1) + 1 : length(text) - count));
  }

  public static long position(String sought, String text) {
    return position(sought, text, 1);
  }

  public static long position(String sought, String text, long from) {
    int index = text.indexOf(sought, offset(text, Math.max(1, from) - 1));
    return index < 0 ? 0 : text.codePointCount(0, index) + 1L;
  }

  public static long strpos(String text, String sought) {
    return position(sought, text);
  }

  public static String overlay(String text, String placed, long start) throws EvaluationException {
    return overlay(text, placed, start, length(placed));
  }

  public static String overlay(String text, String placed, long start, long count)
      throws EvaluationException {
    return substring(text, 1, Arithmetic.minus(start, 1))
        + placed
        + substring(text, Arithmetic.plus(start, count));
  }

  public static String replace(String text, String sought, String replacement) {
    return sought.isEmpty() ? text : text.replace(sought, replacement);
  }

  public static String ltrim(String text) {
    return ltrim(text, " ");
  }

  public static String ltrim(String text, String characters) {
    int start = 0;
    while (start < text.length() && characters.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    return text.substring(start);
  }

  public static String rtrim(String text) {
    return rtrim(text, " ");
  }

  public static String rtrim(String text, String characters) {
    int end = text.length();
    while (end > 0 && characters.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  public static String lpad(String text, long length) throws EvaluationException {
    return lpad(text, length, " ");
  }

  public static String lpad(String text, long length, String fill) throws EvaluationException {
    return padding(text, length, fill) + left(text, Math.max(0, length));
  }

  public static String rpad(String text, long length) throws EvaluationException {
    return rpad(text, length, " ");
  }

  public static String rpad(String text, long length, String fill) throws EvaluationException {
    return left(text, Math.max(0, length)) + padding(text, length, fill);
  }

  public static String repeat(String text, long times) throws EvaluationException {
    if (!text.isEmpty() && times > MAX_LENGTH / text.length()) {
      throw new EvaluationException("a text would have more than " + MAX_LENGTH + " characters");
    }
    return text.isEmpty() || times < 1 ? "" : text.repeat((int) times);
  }

  public static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  public static long ascii(String text) {
    return text.isEmpty() ? 0 : text.codePointAt(0);
  }

  public static String chr(long point) throws EvaluationException {
    if (point < 1
        || point > Character.MAX_CODE_POINT
        || Character.getType((int) point) == Character.SURROGATE) {
      throw new EvaluationException("no character has the code " + point);
    }
    return Character.toString((int) point);
  }

  /** Replaces each of some characters by the one in its place among others, or by none. */
  public static String translate(String text, String from, String to) {
    StringBuilder result = new StringBuilder();
    for (int point : text.codePoints().toArray()) {
      long place = position(Character.toString(point), from);
      result.append(place == 0 ? Character.toString(point) : substring(to, place, 1));
    }
    return result.toString();
  }

  public static String md5(String text) {
    try {
      byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(utf8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  public static boolean startsWith(String text, String prefix) {
    return text.startsWith(prefix);
  }

  public static boolean endsWith(String text, String suffix) {
    return text.endsWith(suffix);
  }

  /** The part with an index, from 0. */
  public static @Nullable String splitIndex(String text, String separator, long index) {
    if (index < 0 || separator.isEmpty()) {
      return index == 0 ? text : null;
    }
    long start = 0;
    for (long passed = 0; passed < index && start <= text.length(); passed++) {
      start = nextPart(text, separator, start);
    }
    return partBetween(text, separator, start, nextPart(text, separator, start));
  }

  /** Where the part after the one at some start begins. After the last, that is beyond the text. */
  public static long nextPart(String text, String separator, long start) {
    int from = (int) Math.min(start, text.length());
    int found =
        separator.length() == 1
            ? text.indexOf(separator.charAt(0), from)
            : text.indexOf(separator, from);
    return (long) (found < 0 ? text.length() : found) + separator.length();
  }

  /** The part from a start, given the {@link #nextPart}. */
  public static @Nullable String partBetween(String text, String separator, long start, long next) {
    return start > text.length()
        ? null
        : text.substring((int) start, (int) next - separator.length());
  }

  /** The part with a number, from 1, or from the end if that is negative. */
  public static String splitPart(String text, String separator, long number)
      throws EvaluationException {
    if (number == 0) {
      throw new EvaluationException("SPLIT_PART counts from 1");
    }
    long parts =
        number > 0 || separator.isEmpty() ? 1 : text.split(Pattern.quote(separator), -1).length;
    String part = splitIndex(text, separator, number > 0 ? number - 1 : parts + number);
    return part == null ? "" : part;
  }

  public static Pattern regex(String pattern) throws EvaluationException {
    try {
      return Pattern.compile(pattern);
    } catch (PatternSyntaxException e) {
      throw EvaluationException.unreadable(pattern, "regular expression");
    }
  }

  /** The regular expression for a pattern of {@code LIKE}. */
  public static Pattern like(String pattern, String escape) throws EvaluationException {
    StringBuilder regex = new StringBuilder();
    int[] points = pattern.codePoints().toArray();
    boolean isInGroup = false;
    for (int i = 0; i < points.length; i++) {
      boolean isEscaped = escape.equals(Character.toString(points[i]));
      if (isEscaped && ++i == points.length) {
        throw EvaluationException.unreadable(pattern, "pattern, as it ends in its escape");
      }
      if (!isEscaped && points[i] == '%') {
        // The first place that fits is as good as any, so there is no need to backtrack.
        regex.append(isInGroup ? ")" : "").append("(?>.*?");
        isInGroup = true;
      } else {
        regex.append(!isEscaped && points[i] == '_' ? "." : literally(points[i]));
      }
    }
    return Pattern.compile(regex + (isInGroup ? "\\z)" : ""), Pattern.DOTALL);
  }

  /** The regular expression for a pattern of {@code SIMILAR TO}. */
  public static Pattern similar(String pattern, String escape) throws EvaluationException {
    StringBuilder regex = new StringBuilder("(?s)");
    int[] points = pattern.codePoints().toArray();
    boolean isInClass = false;
    for (int i = 0; i < points.length; i++) {
      boolean isEscaped = escape.equals(Character.toString(points[i])) && i + 1 < points.length;
      int point = points[isEscaped ? ++i : i];
      Matcher posix =
          POSIX_CLASS.matcher(pattern).region(pattern.offsetByCodePoints(0, i), pattern.length());
      if (isInClass && !isEscaped && posix.lookingAt()) {
        regex
            .append("\\p{")
            .append(posix.group(1).equals("xdigit") ? "XDigit" : initcap(posix.group(1)))
            .append('}');
        i += posix.group().length() - 1;
      } else if (isEscaped || point == '\\' || (!isInClass && ".^$".indexOf(point) >= 0)) {
        regex.append(literally(point));
      } else {
        regex.append(
            isInClass || "%_".indexOf(point) < 0
                ? Character.toString(point)
                : point == '%' ? ".*" : ".");
        isInClass = point == '[' || (isInClass && point != ']');
      }
    }
    return regex(regex.toString());
  }

  public static boolean matches(String text, Pattern pattern) {
    return pattern.matcher(text).matches();
  }

  public static boolean regexpLike(String text, Pattern pattern) {
    return pattern.matcher(text).find();
  }

  public static @Nullable String regexpExtract(String text, Pattern pattern)
      throws EvaluationException {
    return regexpExtract(text, pattern, 0);
  }

  public static @Nullable String regexpExtract(String text, Pattern pattern, long group)
      throws EvaluationException {
    Matcher matcher = pattern.matcher(text);
    if (group < 0 || group > matcher.groupCount()) {
      throw new EvaluationException("a regular expression has no group " + group);
    }
    return matcher.find() ? matcher.group((int) group) : null;
  }

  public static String regexpReplace(String text, Pattern pattern, String replacement)
      throws EvaluationException {
    try {
      return pattern.matcher(text).replaceAll(replacement);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw EvaluationException.unreadable(replacement, "replacement");
    }
  }

  private static String literally(int point) {
    return "\\x{" + Integer.toHexString(point) + "}";
  }

  private static String padding(String text, long length, String fill) {
    long missing = Math.max(0, length) - length(text);
    return missing <= 0 || fill.isEmpty()
        ? ""
        : left(repeat(fill, missing / length(fill)) + fill, missing);
  }

  /** The index after so many code points, within the text. */
  private static int offset(String text, long points) {
    long length = length(text);
    int within = (int) Math.max(0, Math.min(points, length));
    return length == text.length() ? within : text.offsetByCodePoints(0, within);
  }
}
