package dev.apus.internal.sql.function;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** The operators on numbers. None wraps round, or rounds a whole number. */
public final class Arithmetic {
  /** The significant digits of a quotient that does not come out even, beyond its whole part. */
  private static final int QUOTIENT_DIGITS = 20;

  private Arithmetic() {}

  public static long plus(long a, long b) throws EvaluationException {
    long sum = a + b;
    if (((a ^ sum) & (b ^ sum)) < 0) {
      throw EvaluationException.overflow();
    }
    return sum;
  }

  public static double plus(double a, double b) throws EvaluationException {
    return finite(a + b, a, b);
  }

  public static BigDecimal plus(BigDecimal a, BigDecimal b) {
    return a.add(b);
  }

  public static long minus(long a, long b) throws EvaluationException {
    long difference = a - b;
    if (((a ^ b) & (a ^ difference)) < 0) {
      throw EvaluationException.overflow();
    }
    return difference;
  }

  public static double minus(double a, double b) throws EvaluationException {
    return finite(a - b, a, b);
  }

  public static BigDecimal minus(BigDecimal a, BigDecimal b) {
    return a.subtract(b);
  }

  public static long times(long a, long b) throws EvaluationException {
    long product = a * b;
    if (Math.multiplyHigh(a, b) != product >> (Long.SIZE - 1)) {
      throw EvaluationException.overflow();
    }
    return product;
  }

  public static double times(double a, double b) throws EvaluationException {
    return finite(a * b, a, b);
  }

  public static BigDecimal times(BigDecimal a, BigDecimal b) {
    return a.multiply(b);
  }

  public static long divide(long a, long b) throws EvaluationException {
    refuseZero(b == 0);
    return b == -1 ? negate(a) : a / b;
  }

  public static double divide(double a, double b) throws EvaluationException {
    refuseZero(b == 0);
    return finite(a / b, a, b);
  }

  public static BigDecimal divide(BigDecimal a, BigDecimal b) throws EvaluationException {
    refuseZero(b.signum() == 0);
    int wholeDigits = Math.max(0, MathFunctions.wholeDigits(a) - MathFunctions.wholeDigits(b));
    int digits = Math.max(a.precision(), wholeDigits + QUOTIENT_DIGITS);
    BigDecimal quotient = a.divide(b, new MathContext(digits, RoundingMode.HALF_UP));
    return quotient.scale() < 0 ? quotient.setScale(0) : quotient;
  }

  public static long mod(long a, long b) throws EvaluationException {
    refuseZero(b == 0);
    return a % b;
  }

  public static double mod(double a, double b) throws EvaluationException {
    refuseZero(b == 0);
    return a % b;
  }

  public static BigDecimal mod(BigDecimal a, BigDecimal b) throws EvaluationException {
    refuseZero(b.signum() == 0);
    return a.remainder(b);
  }

  public static long negate(long value) throws EvaluationException {
    return minus(0, value);
  }

  public static double negate(double value) {
    return -value;
  }

  public static BigDecimal negate(BigDecimal value) {
    return value.negate();
  }

  /** A result may only be infinite if an operand was. */
  static double finite(double result, double a, double b) {
    if (Double.isInfinite(result) && Double.isFinite(a) && Double.isFinite(b)) {
      throw EvaluationException.overflow();
    }
    return result;
  }

  private static void refuseZero(boolean isZero) {
    if (isZero) {
      throw EvaluationException.divisionByZero();
    }
  }
}
