package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * What a join makes of its records.
 *
 * @param firstAlone present if a record of the first stream that has no partner gives a result
 */
public record JoinOutput<A, B, O>(
    BiFunction<A, B, O> both,
    Optional<Function<A, O>> firstAlone,
    Optional<Function<B, O>> secondAlone) {
  public static <A, B, O> JoinOutput<A, B, O> inner(BiFunction<A, B, O> function) {
    return new JoinOutput<>(function, Optional.empty(), Optional.empty());
  }

  public static <A, B, O> JoinOutput<A, B, O> left(BiFunction<A, Optional<B>, O> function) {
    return new JoinOutput<>(
        (a, b) -> function.apply(a, Optional.of(b)),
        Optional.of(a -> function.apply(a, Optional.empty())),
        Optional.empty());
  }

  /** A record of either stream, as a window join holds it. */
  public record Side<A, B>(Optional<A> first, Optional<B> second) {
    public static <A, B> Codec<Side<A, B>> codec(Codec<A> first, Codec<B> second) {
      return Unchecked.cast(
          Codec.ofRecord(
              Side.class,
              Map.of("first", Codec.optionalOf(first), "second", Codec.optionalOf(second))));
    }
  }
}
