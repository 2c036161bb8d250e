package dev.apus.internal.sql.logical;

import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The list operations that plans are put together with. */
public final class Lists {
  private Lists() {}

  public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }

  /** The elements of both, each once. */
  public static <T> List<T> union(Collection<? extends T> first, Collection<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).distinct().toList();
  }

  public static <T> List<T> append(Collection<? extends T> first, T last) {
    return concat(first, List.of(last));
  }

  public static <T, R> List<R> map(Collection<T> all, Function<? super T, ? extends R> function) {
    return all.stream().<R>map(function).toList();
  }

  public static <T> List<T> filter(Collection<T> all, Predicate<? super T> keep) {
    return all.stream().filter(keep).toList();
  }

  public static <A, B, R> List<R> zip(List<A> first, List<B> second, BiFunction<A, B, R> function) {
    return IntStream.range(0, first.size())
        .mapToObj(i -> function.apply(first.get(i), second.get(i)))
        .toList();
  }
}
