package dev.apus.internal.sql.function;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** The functions on numbers. */
public final class MathFunctions {
  /** The most digits that a decimal may be given on either side of its point. */
  public static final int MAX_DIGITS = 1000;

  private MathFunctions() {}

  public static long abs(long value) throws EvaluationException {
    return value < 0 ? Arithmetic.negate(value) : value;
  }

  public static double abs(double value) {
    return Math.abs(value);
  }

  public static BigDecimal abs(BigDecimal value) {
    return value.abs();
  }

  public static long sign(long value) {
    return Long.signum(value);
  }

  public static double sign(double value) {
    return Math.signum(value);
  }

  public static BigDecimal sign(BigDecimal value) {
    return BigDecimal.valueOf(value.signum());
  }

  public static long floor(long value) {
    return value;
  }

  public static double floor(double value) {
    return Math.floor(value);
  }

  public static BigDecimal floor(BigDecimal value) {
    return value.setScale(0, RoundingMode.FLOOR);
  }

  public static long ceil(long value) {
    return value;
  }

  public static double ceil(double value) {
    return Math.ceil(value);
  }

  public static BigDecimal ceil(BigDecimal value) {
    return value.setScale(0, RoundingMode.CEILING);
  }

  /** A half goes to the even neighbour, as in PostgreSQL. */
  public static double round(double value) {
    return Math.rint(value);
  }

  public static long round(long value, long digits) throws EvaluationException {
    return Casts.toBigint(round(BigDecimal.valueOf(value), Math.min(0, digits)));
  }

  public static double round(double value, long digits) {
    return Double.isFinite(value) ? round(BigDecimal.valueOf(value), digits).doubleValue() : value;
  }

  public static BigDecimal round(BigDecimal value, long digits) {
    return withScale(value, digits, RoundingMode.HALF_UP);
  }

  public static long truncate(long value, long digits) {
    return truncate(BigDecimal.valueOf(value), Math.min(0, digits)).longValue();
  }

  public static double truncate(double value, long digits) {
    return Double.isFinite(value)
        ? truncate(BigDecimal.valueOf(value), digits).doubleValue()
        : value;
  }

  public static BigDecimal truncate(BigDecimal value, long digits) {
    return withScale(value, digits, RoundingMode.DOWN);
  }

  // StrictMath gives the same bits on every machine, which a row that is taken back relies on.

  public static double power(double base, double exponent) throws EvaluationException {
    require(base != 0 || !(exponent < 0), "zero has no negative power");
    require(!(base < 0) || exponent == Math.rint(exponent), "a negative number has no such power");
    return Arithmetic.finite(StrictMath.pow(base, exponent), base, exponent);
  }

  public static double sqrt(double value) throws EvaluationException {
    require(!(value < 0), "a negative number has no square root");
    return Math.sqrt(value);
  }

  public static double cbrt(double value) {
    return StrictMath.cbrt(value);
  }

  public static double exp(double value) throws EvaluationException {
    return Arithmetic.finite(StrictMath.exp(value), value, value);
  }

  public static double ln(double value) throws EvaluationException {
    return StrictMath.log(positive(value));
  }

  public static double log10(double value) throws EvaluationException {
    return StrictMath.log10(positive(value));
  }

  public static double sin(double value) {
    return StrictMath.sin(value);
  }

  public static double cos(double value) {
    return StrictMath.cos(value);
  }

  public static double tan(double value) {
    return StrictMath.tan(value);
  }

  public static double cot(double value) {
    return 1 / StrictMath.tan(value);
  }

  public static double asin(double value) throws EvaluationException {
    return StrictMath.asin(withinOne(value));
  }

  public static double acos(double value) throws EvaluationException {
    return StrictMath.acos(withinOne(value));
  }

  public static double atan(double value) {
    return StrictMath.atan(value);
  }

  public static double atan2(double y, double x) {
    return StrictMath.atan2(y, x);
  }

  public static double degrees(double radians) {
    return Math.toDegrees(radians);
  }

  public static double radians(double degrees) {
    return Math.toRadians(degrees);
  }

  public static double pi() {
    return Math.PI;
  }

  /** Which of so many tiles a row is in. The first tiles take the rows that are left over. */
  public static long tile(long number, long rows, long tiles) throws EvaluationException {
    require(tiles > 0, "NTILE needs at least one tile");
    long size = rows / tiles;
    long inLarger = (rows % tiles) * (size + 1);
    return number <= inLarger
        ? (number - 1) / (size + 1) + 1
        : rows % tiles + (number - 1 - inLarger) / size + 1;
  }

  /** It is negative for a number below a tenth. */
  static int wholeDigits(BigDecimal value) {
    return value.precision() - value.scale();
  }

  private static BigDecimal withScale(BigDecimal value, long digits, RoundingMode mode) {
    int scale = (int) Math.max(-MAX_DIGITS, Math.min(MAX_DIGITS, digits));
    return value.setScale(scale, mode).setScale(Math.max(0, scale));
  }

  private static double positive(double value) {
    require(!(value <= 0), "only a positive number has a logarithm");
    return value;
  }

  private static double withinOne(double value) {
    require(!(Math.abs(value) > 1), "a sine or a cosine is beyond 1");
    return value;
  }

  private static void require(boolean holds, String problem) {
    if (!holds) {
      throw new EvaluationException(problem);
    }
  }
}
