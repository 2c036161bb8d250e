package dev.apus.internal.model.window;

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

  Optional<A> merged(Optional<A> earlier, A later) {
    return Optional.of(earlier.isPresent() ? merge.apply(earlier.get(), later) : later);
  }
}
