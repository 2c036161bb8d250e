package dev.apus.state;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An aggregator that can take an input back, as one over a table must. Its result must not depend
 * on the order of the inputs.
 */
public interface SubtractingAggregator<I, A, R> extends Aggregator<I, A, R> {
  /**
   * Returns the accumulator without an input that was added, which may be the given one, changed.
   */
  A subtract(A accumulator, I input);

  static <I, A, R> SubtractingAggregator<I, A, R> of(
      Supplier<A> create,
      BiFunction<A, I, A> add,
      BiFunction<A, I, A> subtract,
      Function<A, R> result) {
    return new SubtractingAggregator<>() {
      @Override
      public A create() {
        return create.get();
      }

      @Override
      public A add(A accumulator, I input) {
        return add.apply(accumulator, input);
      }

      @Override
      public A subtract(A accumulator, I input) {
        return subtract.apply(accumulator, input);
      }

      @Override
      public R result(A accumulator) {
        return result.apply(accumulator);
      }
    };
  }
}
