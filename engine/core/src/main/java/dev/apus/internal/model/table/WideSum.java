package dev.apus.internal.model.table;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.state.SubtractingAggregator;

/**
 * A sum of longs in 128 bits, so that only a result can overflow, whatever the order of its terms.
 */
public record WideSum(long high, long low) {
  public static final Codec<WideSum> CODEC = Codec.ofRecord(WideSum.class);
  public static final SubtractingAggregator<Long, WideSum, Long> SUM =
      SubtractingAggregator.of(
          () -> new WideSum(0, 0), WideSum::plus, WideSum::minus, WideSum::exact);

  private WideSum plus(long term) {
    long sum = low + term;
    return new WideSum(high + (term >> 63) + (Long.compareUnsigned(sum, low) < 0 ? 1 : 0), sum);
  }

  private WideSum minus(long term) {
    return new WideSum(
        high - (term >> 63) - (Long.compareUnsigned(low, term) < 0 ? 1 : 0), low - term);
  }

  private long exact() {
    if (high != low >> 63) {
      throw new ApusException(
          "A group's sum overflows a long. Run the pipeline as a new job, with sumDouble or an aggregate into a BigInteger.");
    }
    return low;
  }
}
