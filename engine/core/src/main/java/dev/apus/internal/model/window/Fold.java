package dev.apus.internal.model.window;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.state.MergingAggregator;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** How records become an accumulator. Unlike an aggregator, it needs no empty one. */
public record Fold<T, A>(
    Codec<A> codec, Function<T, A> first, BiFunction<A, T, A> add, BinaryOperator<A> merge) {
  public static <T> Fold<T, T> reducing(Codec<T> codec, BinaryOperator<T> reduce) {
    return new Fold<>(codec, record -> record, reduce, reduce);
  }

  public static <T, A> Fold<T, A> of(
      Codec<A> codec, MergingAggregator<? super T, A, ?> aggregator) {
    return new Fold<>(
        codec,
        record -> aggregator.add(aggregator.create(), record),
        aggregator::add,
        aggregator::merge);
  }

  /** For windows of {@linkplain WindowPolicy#hasOnePaneEach one pane}. */
  public static <T, A> Fold<T, A> unmerged(
      Codec<A> codec, Function<T, A> first, BiFunction<A, T, A> add) {
    return new Fold<>(
        codec,
        first,
        add,
        (earlier, later) -> {
          throw new AssertionError("A window has two panes");
        });
  }

  public static long addExactly(long sum, long value) {
    try {
      return Math.addExact(sum, value);
    } catch (ArithmeticException overflow) {
      throw new ApusException(
          "Adding %s to the sum %s overflows a long. Use sumDouble, or aggregate into a BigInteger."
              .formatted(value, sum),
          overflow);
    }
  }

  Optional<A> merged(Optional<A> earlier, A later) {
    return Optional.of(earlier.isPresent() ? merge.apply(earlier.get(), later) : later);
  }
}
