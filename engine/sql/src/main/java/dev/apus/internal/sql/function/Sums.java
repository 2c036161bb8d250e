package dev.apus.internal.sql.function;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;

/**
 * What aggregates add up. Only a result can overflow, whatever the order of its terms, and a term
 * that is taken back leaves no trace.
 */
public final class Sums {
  private Sums() {}

  /** A whole number is summed as two halves, each of which is small. */
  public static long highHalf(long term) {
    return (term >> Integer.SIZE) + ((term >> (Integer.SIZE - 1)) & 1);
  }

  public static long lowHalf(long term) {
    return (int) term;
  }

  public static BigDecimal exactTotal(long high, long low) {
    return high == 0
        ? BigDecimal.valueOf(low)
        : new BigDecimal(
            BigInteger.valueOf(high).shiftLeft(Integer.SIZE).add(BigInteger.valueOf(low)));
  }

  public static long total(long high, long low) throws EvaluationException {
    return high == 0 ? low : Casts.toBigint(exactTotal(high, low));
  }

  public static long accumulate(long sum, long term, long weight) throws EvaluationException {
    return Arithmetic.plus(sum, weight == 1 ? term : Arithmetic.times(term, weight));
  }

  /** For rows that are never taken back. An overflow is found by {@link #checkedTotal}. */
  public static double accumulate(double sum, double term, long weight) {
    return sum + term * (double) weight;
  }

  /** Zero has one form, by which a group that is empty again is known. */
  public static BigDecimal accumulate(BigDecimal sum, BigDecimal term, long weight) {
    BigDecimal next = sum.add(weight == 1 ? term : term.multiply(BigDecimal.valueOf(weight)));
    return next.signum() == 0 ? BigDecimal.ZERO : next;
  }

  /** All the digits of a double. One that is not finite is counted instead. */
  public static BigDecimal finitePart(double term) {
    return Double.isFinite(term) ? new BigDecimal(term) : BigDecimal.ZERO;
  }

  /** A NaN counts as both infinities, whose sum it is. */
  public static long aboveAll(double term) {
    return term < Double.POSITIVE_INFINITY ? 0 : 1;
  }

  public static long belowAll(double term) {
    return term > Double.NEGATIVE_INFINITY ? 0 : 1;
  }

  /** The sum of doubles, from that of the finite ones and the counts of the others. */
  public static double checkedTotal(double finite, long above, long below)
      throws EvaluationException {
    if (above > 0 || below > 0) {
      return (above > 0 ? Double.POSITIVE_INFINITY : 0)
          + (below > 0 ? Double.NEGATIVE_INFINITY : 0);
    }
    if (!Double.isFinite(finite)) {
      throw EvaluationException.overflow();
    }
    return finite;
  }

  public static double nearestDouble(BigDecimal exact) {
    return exact.doubleValue();
  }

  /** The sum of the squared distances from the mean, divided by a number. */
  public static double variance(long count, BigDecimal sum, BigDecimal squares, long divisor) {
    BigDecimal rows = BigDecimal.valueOf(count);
    BigDecimal spread = squares.multiply(rows).subtract(sum.multiply(sum));
    // It is only negative while changes are under way.
    return spread
        .max(BigDecimal.ZERO)
        .divide(rows.multiply(BigDecimal.valueOf(divisor)), MathContext.DECIMAL128)
        .doubleValue();
  }
}
