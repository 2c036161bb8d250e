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
