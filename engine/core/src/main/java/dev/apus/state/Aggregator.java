package dev.apus.state;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Folds inputs into an accumulator, and reads a result from it. */
public interface Aggregator<I, A, R> {
  A create();

  /** Returns the new accumulator, which may be the given one, changed. */
  A add(A accumulator, I input);

  R result(A accumulator);

  static <I, A, R> Aggregator<I, A, R> of(
      Supplier<A> create, BiFunction<A, I, A> add, Function<A, R> result) {
    return new Aggregator<>() {
      @Override
      public A create() {
        return create.get();
      }

      @Override
      public A add(A accumulator, I input) {
        return add.apply(accumulator, input);
      }

      @Override
      public R result(A accumulator) {
        return result.apply(accumulator);
      }
    };
  }
}
