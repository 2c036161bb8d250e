package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.function.KeyFunction;
import dev.apus.internal.model.graph.KeyCodecs;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * One of the ready-made results of a window.
 *
 * @param meaning is pinned, since a stored sum must not be taken for a minimum
 */
public record WindowAggregate<T, A, R>(
    String meaning, Fold<T, A> fold, Codec<R> codec, Function<A, R> result) {
  /** The accumulator of an average. */
  record Mean(double sum, long count) {}

  public static <T> WindowAggregate<T, ?, Long> count() {
    return of("count", Codec.LONG, record -> 1L, Long::sum);
  }

  public static <T> WindowAggregate<T, ?, Long> sum(ToLongFunction<? super T> value) {
    return of("sum", Codec.LONG, value::applyAsLong, Fold::addExactly);
  }

  public static <T> WindowAggregate<T, ?, Double> sumDouble(ToDoubleFunction<? super T> value) {
    return of("sum", Codec.DOUBLE, value::applyAsDouble, Double::sum);
  }

  public static <T, X extends Comparable<? super X>> WindowAggregate<T, ?, X> min(
      KeyFunction<? super T, ? extends X> value) {
    return of(
        "min", KeyCodecs.<X>of(value), value, BinaryOperator.minBy(Comparator.<X>naturalOrder()));
  }

  public static <T, X extends Comparable<? super X>> WindowAggregate<T, ?, X> max(
      KeyFunction<? super T, ? extends X> value) {
    return of(
        "max", KeyCodecs.<X>of(value), value, BinaryOperator.maxBy(Comparator.<X>naturalOrder()));
  }

  public static <T> WindowAggregate<T, ?, Double> average(ToDoubleFunction<? super T> value) {
    Fold<T, Mean> fold =
        new Fold<>(
            Codec.of(Mean.class),
            record -> new Mean(value.applyAsDouble(record), 1),
            (mean, record) -> new Mean(mean.sum + value.applyAsDouble(record), mean.count + 1),
            (earlier, later) -> new Mean(earlier.sum + later.sum, earlier.count + later.count));
    return new WindowAggregate<>("average", fold, Codec.DOUBLE, mean -> mean.sum / mean.count);
  }

  /** For a fold that cannot merge, and so needs the window's records. */
  public static <T, V> V folded(List<T> records, V first, BiFunction<V, ? super T, V> function) {
    V value = first;
    for (T record : records) {
      value = function.apply(value, record);
    }
    return value;
  }

  private static <T, V> WindowAggregate<T, V, V> of(
      String meaning,
      Codec<V> codec,
      Function<? super T, ? extends V> value,
      BinaryOperator<V> merge) {
    Fold<T, V> fold =
        new Fold<>(
            codec,
            value::apply,
            (before, record) -> merge.apply(before, value.apply(record)),
            merge);
    return new WindowAggregate<>(meaning, fold, codec, all -> all);
  }
}
