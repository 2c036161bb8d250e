package dev.apus.internal.model.table;

import dev.apus.codec.Codec;
import dev.apus.state.SubtractingAggregator;
import java.math.BigInteger;
import java.util.function.Function;

/**
 * A sum of doubles without rounding, so that a term that is taken back leaves no trace. Its finite
 * terms come to {@code mantissa} times 2 to the power of {@code exponent}, and the others are
 * counted.
 */
public record ExactSum(
    long terms,
    BigInteger mantissa,
    int exponent,
    long nans,
    long infinities,
    long negativeInfinities) {
  public static final Codec<ExactSum> CODEC = Codec.ofRecord(ExactSum.class);
  public static final SubtractingAggregator<Double, ExactSum, Double> SUM =
      giving(sum -> sum.over(1));
  public static final SubtractingAggregator<Double, ExactSum, Double> AVERAGE =
      giving(sum -> sum.over(sum.terms));

  private static final int FRACTION_BITS = 52;

  /** Enough that a quotient keeps more bits than a double has. */
  private static final int QUOTIENT_BITS = 128;

  private static SubtractingAggregator<Double, ExactSum, Double> giving(
      Function<ExactSum, Double> result) {
    return SubtractingAggregator.of(
        () -> new ExactSum(0, BigInteger.ZERO, 0, 0, 0, 0),
        (sum, term) -> sum.with(term, 1),
        (sum, term) -> sum.with(term, -1),
        result);
  }

  private ExactSum with(double term, int weight) {
    BigInteger sum = mantissa;
    int least = exponent;
    if (Double.isFinite(term) && term != 0) {
      int place = Math.max(Math.getExponent(term), Double.MIN_EXPONENT) - FRACTION_BITS;
      BigInteger whole = BigInteger.valueOf(weight * (long) Math.scalb(term, -place));
      least = Math.min(exponent, place);
      sum = mantissa.shiftLeft(exponent - least).add(whole.shiftLeft(place - least));
    }
    int zeros = sum.signum() == 0 ? -least : sum.getLowestSetBit();
    return new ExactSum(
        terms + weight,
        sum.shiftRight(zeros),
        least + zeros,
        nans + (Double.isNaN(term) ? weight : 0),
        infinities + (term == Double.POSITIVE_INFINITY ? weight : 0),
        negativeInfinities + (term == Double.NEGATIVE_INFINITY ? weight : 0));
  }

  /** The nearest double to the sum divided by a number. */
  private double over(long divisor) {
    if (nans > 0 || (infinities > 0 && negativeInfinities > 0)) {
      return Double.NaN;
    }
    if (infinities > 0 || negativeInfinities > 0) {
      return infinities > 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    }
    BigInteger[] division =
        mantissa.abs().shiftLeft(QUOTIENT_BITS).divideAndRemainder(BigInteger.valueOf(divisor));
    int dropped = Math.max(0, division[0].bitLength() - (Long.SIZE - 1));
    boolean isInexact = division[1].signum() != 0 || division[0].getLowestSetBit() < dropped;
    // The lowest bit stands for all that was dropped, so that a tie is only seen where there is
    // one.
    long top = division[0].shiftRight(dropped).longValue() | (isInexact ? 1 : 0);
    return mantissa.signum() * Math.scalb((double) top, exponent - QUOTIENT_BITS + dropped);
  }
}
