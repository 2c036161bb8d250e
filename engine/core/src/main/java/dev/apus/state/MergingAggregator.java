package dev.apus.state;

import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An aggregator whose accumulators can be joined, as the parts of a window must be. Its results are
 * the same on every run if they do not depend on the order or the grouping of the inputs.
 */
public interface MergingAggregator<I, A, R> extends Aggregator<I, A, R> {
  /** Returns the accumulator of the inputs of both, which may be the first, changed. */
  A merge(A earlier, A later);

  static <I, A, R> MergingAggregator<I, A, R> of(
      Supplier<A> create, BiFunction<A, I, A> add, BinaryOperator<A> merge, Function<A, R> result) {
    return new MergingAggregator<>() {
      @Override
      public A create() {
        return create.get();
      }

      @Override
      public A add(A accumulator, I input) {
        return add.apply(accumulator, input);
      }

      @Override
      public A merge(A earlier, A later) {
        return merge.apply(earlier, later);
      }

      @Override
      public R result(A accumulator) {
        return result.apply(accumulator);
      }
    };
  }
}
